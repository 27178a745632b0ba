import { readFile } from "node:fs/promises";

import {
  beginTwoStep,
  expectSignedIn,
  giveCode,
  openAccount,
  prove,
  receiveText,
  takeRecoveryCodes,
  turnOnTwoStep,
} from "./support/account";
import { expect, test } from "./support/fixtures";
import { downloadBy } from "./support/shopping";

test("once set up, signing in asks for the app's code", async ({ user: me }) => {
  const { t } = me;
  await openAccount(me);
  const app = await beginTwoStep(me);
  await giveCode(me, "12345");
  await expect(me.text(t("problems.invalid-second-factor"))).toBeVisible();
  const used = app.next();
  await giveCode(me, used);
  const file = await downloadBy(me, t("twoStep.saveCodes"));
  const codes = await takeRecoveryCodes(me);
  expect((await readFile(file.path, "utf8")).trim().split("\n")).toEqual(codes);

  await me.signOut();
  await me.signIn();
  await expect(me.input(t("auth.secondFactor"))).toBeFocused();
  await giveCode(me, used);
  await expect(me.text(t("problems.invalid-second-factor"))).toBeVisible();
  await giveCode(me, app.next().replace(/.../, "$& "));
  await expectSignedIn(me);
});

test("recovery codes stand in for the app, are replaced, and turn it off", async ({ user: me }) => {
  const { t } = me;
  const { codes } = await turnOnTwoStep(me);
  await me.signOut();
  await me.signIn();
  await giveCode(me, codes[0] ?? "");
  await expect(me.text(t("twoStep.left", { count: codes.length - 1 }))).toBeVisible();

  await me.button(t("twoStep.renew")).click();
  await prove(me, codes[1]);
  const fresh = await takeRecoveryCodes(me);
  await me.button(t("twoStep.turnOff")).click();
  await prove(me, codes[2]);
  await expect(me.text(t("problems.invalid-second-factor"))).toBeVisible();
  await prove(me, fresh[0]);
  await expect(me.button(t("twoStep.setUp"))).toBeVisible();
  await me.signOut();
  await me.signIn();
  await expectSignedIn(me);
});

test("a text message alone does not reset the password", async ({ user: me }) => {
  const { t } = me;
  const { app } = await turnOnTwoStep(me);
  await me.signOut();
  await me.link(t("auth.forgot")).click();
  await expect(me.heading(t("auth.resetTitle"))).toBeVisible();
  await me.input(t("auth.phone")).fill(me.phone);
  await receiveText(me);
  await me.input(t("auth.newPassword")).fill("seven herons wade at dusk");
  await me.button(t("auth.reset")).click();
  await giveCode(me, app.next());
  await expectSignedIn(me);
});
