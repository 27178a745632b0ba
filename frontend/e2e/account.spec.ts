import { expect, test } from "./support/fixtures";

test("sign-up names what is wrong, and keeps what was typed", async ({ visitor: me, page }) => {
  const { t } = me;
  await page.goto("/sign-up");
  await me.input(t("auth.phone")).fill("137");
  await me.button(t("auth.sendCode")).click();
  await expect(me.text(t("problems.invalid-phone"))).toBeVisible();
  await me.input(t("auth.phone")).fill(me.phone);
  await me.button(t("auth.sendCode")).click();
  await me.button(t("sandbox.useCode")).click();
  await me.input(t("auth.password")).pressSequentially("short\n");
  await expect(me.text(t("problems.weak-password"))).toBeVisible();
  await page.keyboard.type(" no more, and hard to guess\n");
  await expect(me.heading(t("resumes.title"))).toBeVisible();
});

test("signing in returns to the page that asked for it", async ({ user: me, page }) => {
  const { t } = me;
  await me.signOut();
  await page.goto("/orders");
  await me.signIn("not the right password");
  await expect(me.text(t("problems.invalid-credentials"))).toBeVisible();
  await me.signIn();
  await expect(me.heading(t("orders.empty"))).toBeVisible();
  await page.goto("/sign-in?next=//example.invalid");
  await expect(me.heading(t("resumes.title"))).toBeVisible();
});

test("a file that is no resume is refused, and nothing is created", async ({ user: me, page }) => {
  await me.importFile("{ not json");
  await expect(me.text(me.t("problems.unreadable-file", { detail: "" }))).toBeVisible();
  await me.importFile(" ".repeat(11 << 20));
  await expect(me.text(me.t("problems.file-too-large"))).toBeVisible();
  await page.reload();
  await expect(me.heading(me.t("resumes.empty"))).toBeVisible();
});

test("the chosen language outlasts a reload", async ({ visitor: me, page }) => {
  await page.goto("/");
  await me.button("中文").click();
  await page.reload();
  await expect(me.link("开始写简历")).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
});
