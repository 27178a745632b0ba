import {
  expectSignedIn,
  expectSignedOut,
  openAccount,
  prove,
  receiveText,
  signInAfresh,
} from "./support/account";
import { expect, test } from "./support/fixtures";
import { newPhone, Visitor } from "./support/Visitor";

const NEW_PASSWORD = "seven herons wade at dusk";
const IPHONE =
  "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Mobile/15E148 Safari/604.1";

test("a forgotten password is reset by text, which signs other devices out", async ({ user, elsewhere }) => {
  const me = await elsewhere({ phone: user.phone });
  const { t, page } = me;
  await page.goto("/orders");
  await me.link(t("auth.forgot")).click();
  await expect(me.heading(t("auth.resetTitle"))).toBeVisible();
  await me.input(t("auth.phone")).fill(me.phone);
  await receiveText(me);
  await me.input(t("auth.newPassword")).fill("passwordpassword");
  await me.button(t("auth.reset")).click();
  await expect(me.text(t("problems.common-password"))).toBeVisible();
  await me.input(t("auth.newPassword")).fill(NEW_PASSWORD);
  await me.button(t("auth.reset")).click();
  await expect(me.heading(t("orders.empty"))).toBeVisible();
  await user.page.reload();
  await expectSignedOut(user);
  await signInAfresh(user, NEW_PASSWORD);
});

test("a site without text messages says whom to ask for a reset", async ({ visitor: me, page }) => {
  await page.route("**/api/v1/site", async (route) => {
    const site = (await (await route.fetch()).json()) as object;
    await route.fulfill({ json: { ...site, sms_codes: false } });
  });
  await page.goto("/forgot-password");
  await expect(me.text(me.t("problems.sms-not-set-up"))).toBeVisible();
});

test("changing the password keeps this device and signs out the rest", async ({ user: me, elsewhere }) => {
  const { t } = me;
  const other = await elsewhere({ phone: me.phone });
  await signInAfresh(other);
  await openAccount(me);
  await me.button(t("account.changePassword")).click();
  await me.input(t("auth.newPassword")).fill(NEW_PASSWORD);
  await prove(me, undefined, "not the right password");
  await expect(me.text(t("problems.wrong-password"))).toBeVisible();
  await prove(me);
  await expect(me.text(t("account.passwordChanged"))).toBeVisible();
  await me.page.reload();
  await expect(me.text(t("devices.current"))).toBeVisible();
  await other.page.reload();
  await expectSignedOut(other);
  await signInAfresh(other, NEW_PASSWORD);
});

test("the phone changes to one that receives a code", async ({ user: me, page }) => {
  const { t } = me;
  const moved = new Visitor(page, t, newPhone());
  await openAccount(me);
  await me.button(t("account.changePhone")).click();
  await me.input(t("account.newPhone")).fill(moved.phone);
  await receiveText(me);
  await prove(me);
  await expect(me.text(t("account.phoneChanged"))).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: t("auth.phone") })).toContainText(
    moved.phone.slice(-4),
  );
  await me.signOut();
  await me.signIn();
  await expect(me.text(t("problems.invalid-credentials"))).toBeVisible();
  await moved.signIn();
  await expectSignedIn(moved);
});

test("one device is signed out from the list, then all of them", async ({ user: me, elsewhere }) => {
  const { t } = me;
  const phone = await elsewhere({ phone: me.phone, userAgent: IPHONE });
  await signInAfresh(phone);
  await expect(phone.heading(t("resumes.empty"))).toBeVisible();
  await openAccount(me);
  await me.button(t("devices.endNamed", { name: "Safari on iPhone" })).click();
  await expect(me.text("Safari on iPhone")).toBeHidden();
  await phone.link(t("nav.orders")).click();
  await expectSignedOut(phone);

  await signInAfresh(phone);
  await me.button(t("signOut.everywhere")).click();
  await me.page
    .getByRole("dialog")
    .getByRole("button", { name: t("auth.signOut") })
    .click();
  await expectSignedOut(me);
  await phone.page.reload();
  await expectSignedOut(phone);
});

test("an API key is shown once, and works until it is revoked", async ({ user: me, page, request }) => {
  const { t } = me;
  await openAccount(me);
  await me.button(t("apiKeys.add")).click();
  await me.input(t("apiKeys.name")).fill("Backup script");
  await prove(me);
  const key = await page.getByRole("code").innerText();
  const list = async () =>
    (await request.get("/api/v1/resumes", { headers: { Authorization: `Bearer ${key}` } })).status();
  await me.button(t("account.done")).click();
  await expect(me.text(t("apiKeys.unused"))).toBeVisible();
  await expect(me.text(key)).toBeHidden();
  expect(await list()).toBe(200);
  await page.reload();
  await expect(me.text(t("apiKeys.used", { time: "" }))).toBeVisible();
  await me.button(t("apiKeys.revoke")).click();
  await me.button(t("apiKeys.revokeNow")).click();
  await expect(me.text("Backup script")).toHaveCount(0);
  expect(await list()).toBe(401);
});
