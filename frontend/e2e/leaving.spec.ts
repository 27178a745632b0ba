import { readFile } from "node:fs/promises";

import { expectSignedOut, leaveUnsaved, openAccount, prove, turnOnTwoStep } from "./support/account";
import { expect, test } from "./support/fixtures";
import { choose, downloadBy, expectStatus, order } from "./support/shopping";
import type { Visitor } from "./support/Visitor";

const expectErased = (me: Visitor) => expect(me.heading(me.t("erasure.erased.title"))).toBeVisible();

const figure = (me: Visitor, name: "refunded" | "forfeited") =>
  me.page.locator(`dt:text-is("${me.t(`erasure.${name}`)}") + dd`);

async function topUp(me: Visitor) {
  await me.page.goto("/wallet");
  await me.button(me.t("wallet.add", { amount: "¥50" })).click();
  await me.pay();
}

async function spendFromWallet(me: Visitor) {
  await order(me, me.t("products.month"));
  await choose(me, me.t("methods.wallet"));
  await me.button(me.t("checkout.payFromWallet", { amount: "¥29" })).click();
  await expectStatus(me, "paid");
}

test("all of a person's data downloads as a ZIP", async ({ user: me }) => {
  await me.begin("example");
  await me.link(me.t("editor.back")).click();
  await openAccount(me);
  const { name, path } = await downloadBy(me, me.t("account.download"));
  expect(name).toMatch(/\.zip$/);
  expect(await readFile(path, "latin1")).toMatch(/^PK[^]*resumes/);
});

test("erasure leaves nothing in the browser, and frees the phone", async ({ user: me, page, elsewhere }) => {
  const { t } = me;
  const other = await me.openTab();
  await leaveUnsaved(me, "Half done");
  const { app } = await turnOnTwoStep(me);
  await me.link(t("erase.open")).click();
  await expect(me.link("Half done")).toBeVisible();
  await prove(me, app.next());
  await expectErased(me);
  await expectSignedOut(other);
  expect(await me.stored()).not.toContain("vitae.");

  const later = await elsewhere({ phone: me.phone });
  await later.page.goto(page.url());
  await expectErased(later);
  await later.page.goto("/sign-up");
  await later.signUp();
  await expect(later.heading(t("resumes.empty"))).toBeVisible();
});

test("erasure cancels an open order and pays back an unspent top-up", async ({ user: me, page }) => {
  const { t } = me;
  await topUp(me);
  await order(me, t("products.year"));
  await page.goto("/account/erase");
  await expect(me.text(t("erase.orders", { count: 1 }))).toBeVisible();
  await expect(me.text("top-up of ¥50 is paid back")).toBeVisible();
  await prove(me);
  await expectErased(me);
  await expect(figure(me, "refunded")).toHaveText("¥50");
});

test("money that would be lost is agreed to again if it has changed", async ({ user: me, page }) => {
  const { t } = me;
  await topUp(me);
  await page.goto("/account/erase");
  await expect(me.button(t("erase.confirm"))).toBeVisible();
  await spendFromWallet(await me.openTab());
  await prove(me);
  await expect(me.text(t("problems.forfeit-changed"))).toBeVisible();
  await expect(me.text(t("erase.forfeit", { amount: "¥21" }))).toBeVisible();
  await expect(me.text("Your membership, which runs until")).toBeVisible();
  await me.button(t("erase.confirmForfeit", { amount: "¥21" })).click();
  await expectErased(me);
  await expect(figure(me, "forfeited")).toHaveText("¥21");
});

test("an address that names no erasure is a missing page", async ({ visitor: me, page }) => {
  await page.goto("/erasures/nothing");
  await expect(me.heading(me.t("deadEnd.notFound"))).toBeVisible();
});
