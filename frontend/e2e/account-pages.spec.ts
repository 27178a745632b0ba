import {
  beginTwoStep,
  giveCode,
  leaveUnsaved,
  prove,
  recoveryCodes,
  signInAfresh,
  takeRecoveryCodes,
} from "./support/account";
import { test } from "./support/fixtures";
import { inspect } from "./support/inspect";

test("every account page and dialog fits the screen and passes axe", async ({
  user: me,
  page,
  elsewhere,
}) => {
  test.slow();
  const { t } = me;
  await signInAfresh(await elsewhere({ phone: me.phone, userAgent: "(Windows NT 10.0) Firefox/140.0" }));
  await leaveUnsaved(me, "Lisbon 2027");

  await me.button(t("account.changePhone")).click();
  await inspect(me, "change-phone", me.input(t("account.newPhone")));
  await page.keyboard.press("Escape");
  await me.button(t("apiKeys.add")).click();
  await me.input(t("apiKeys.name")).fill("Backup");
  await prove(me);
  await inspect(me, "api-key", page.getByRole("code"));
  await me.button(t("account.done")).click();
  const app = await beginTwoStep(me);
  await inspect(me, "two-step", page.getByAltText(t("twoStep.qr")));
  await giveCode(me, app.next());
  await inspect(me, "recovery-codes", recoveryCodes(me).first());
  const codes = await takeRecoveryCodes(me);
  await inspect(me, "account", me.button(t("twoStep.renew")));
  await me.button(t("auth.signOut")).click();
  await inspect(me, "unsaved", me.button(t("signOut.discard")));
  await me.button(t("signOut.discard")).click();

  await me.link(t("auth.forgot")).click();
  await inspect(me, "forgot-password", me.button(t("auth.reset")));
  await me.link(t("auth.backToSignIn")).click();
  await me.heading(t("auth.signInTitle")).waitFor();
  await me.signIn();
  await inspect(me, "second-step", me.input(t("auth.secondFactor")));
  await giveCode(me, app.next());

  await me.link(t("nav.wallet")).click();
  await me.button(t("wallet.add", { amount: "¥50" })).click();
  await me.pay();
  await page.goto("/account/erase");
  await inspect(me, "erase", me.button(t("erase.confirm")));
  await prove(me, codes[0]);
  await inspect(me, "erased", me.heading(t("erasure.erased.title")));
});
