import { execFileSync } from "node:child_process";

import { expect } from "@playwright/test";

import type { Visitor } from "./Visitor";

/** Orders a product from the price list, and gives the order's number. */
export async function order(me: Visitor, name: string) {
  await me.page.goto("/pricing");
  await me.buyButton(name).click();
  await me.page.waitForURL("**/checkout/*");
  return new URL(me.page.url()).pathname.replace("/checkout/", "");
}

export const choose = (me: Visitor, name: string) =>
  me.page.getByRole("radio", { name, exact: true }).check();

export const expectStatus = (me: Visitor, status: "paid" | "closed" | "refunding" | "refunded") =>
  expect(me.heading(me.t(`orders.status.${status}`))).toBeVisible();

export const expectExports = (me: Visitor, count: number) =>
  expect(me.page.getByText(me.t("common.exportsLeft", { count }), { exact: true })).toBeVisible();

export async function askForRefund(me: Visitor, amount: string) {
  await me.button(me.t("refund.ask")).click();
  await me.button(me.t("refund.confirm", { amount })).click();
}

/** Makes the sandbox's provider misbehave once. */
export async function fault({ page }: Visitor, target: string, call: string, effect: string) {
  const made = await page.request.post("/sandbox/faults", { data: { target, call, effect, times: 1 } });
  await expect(made).toBeOK();
}

export async function downloadBy(me: Visitor, button: string) {
  const [download] = await Promise.all([me.page.waitForEvent("download"), me.button(button).click()]);
  return { name: download.suggestedFilename(), path: await download.path() };
}

export async function readReceipt(me: Visitor) {
  const { name, path } = await downloadBy(me, me.t("orders.receipt"));
  return { name, text: execFileSync("pdftotext", [path, "-"], { encoding: "utf8" }) };
}
