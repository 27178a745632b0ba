import { expect } from "@playwright/test";

import { Authenticator } from "./Authenticator";
import type { Visitor } from "./Visitor";

export const openAccount = (me: Visitor) => me.link(me.t("nav.account")).click();

export const expectSignedIn = (me: Visitor) => expect(me.link(me.t("nav.account"))).toBeVisible();

export const expectSignedOut = (me: Visitor) => expect(me.heading(me.t("auth.signInTitle"))).toBeVisible();

export async function signInAfresh(me: Visitor, password = me.password) {
  await me.page.goto("/sign-in");
  await me.signIn(password);
  await expectSignedIn(me);
}

/** Fills in the current password, and the second factor if given, and sends the form. */
export async function prove(me: Visitor, code?: string, password = me.password) {
  await me.input(me.t("account.currentPassword")).fill(password);
  if (code) await me.input(me.t("auth.secondFactor")).fill(code);
  await me.page.keyboard.press("Enter");
}

export async function giveCode(me: Visitor, code: string) {
  await me.input(me.t("auth.secondFactor")).fill(code);
  await me.page.keyboard.press("Enter");
}

export async function receiveText(me: Visitor) {
  await me.button(me.t("auth.sendCode")).click();
  await me.button(me.t("sandbox.useCode")).click();
}

export const recoveryCodes = (me: Visitor) =>
  me.page.getByRole("list", { name: me.t("twoStep.codes") }).getByRole("listitem");

export async function takeRecoveryCodes(me: Visitor) {
  await expect(recoveryCodes(me).first()).toBeVisible();
  const codes = await recoveryCodes(me).allInnerTexts();
  await me.button(me.t("account.done")).click();
  return codes;
}

/** From the account page, as far as the QR code. */
export async function beginTwoStep(me: Visitor) {
  await me.button(me.t("twoStep.setUp")).click();
  await prove(me);
  return new Authenticator(await me.page.getByRole("code").innerText());
}

export async function turnOnTwoStep(me: Visitor) {
  await openAccount(me);
  const app = await beginTwoStep(me);
  await giveCode(me, app.next());
  return { app, codes: await takeRecoveryCodes(me) };
}

/** Leaves a resume with an edit that the server never got, and goes to the account page. */
export async function leaveUnsaved(me: Visitor, title: string) {
  await me.begin("blank");
  await me.page.route("**/api/v1/resumes/*", (route) =>
    route.request().method() === "PUT" ? route.abort() : route.fallback(),
  );
  await me.input(me.t("editor.name")).fill(title);
  await expect(me.text(me.t("save.retrying"))).toBeVisible();
  await me.link(me.t("editor.back")).click();
  await openAccount(me);
}
