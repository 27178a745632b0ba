import AxeBuilder from "@axe-core/playwright";
import type { Locator } from "@playwright/test";

import { expect, test } from "./support/fixtures";

test("every page fits the screen, names the sandbox and passes axe", async ({
  visitor: me,
  page,
  isMobile,
}, info) => {
  test.slow();
  const { t } = me;
  const inspect = async (name: string, ready: Locator) => {
    await expect(ready).toBeVisible();
    await expect(me.text(t("sandbox.banner"))).toBeVisible();
    await page.screenshot({ path: info.outputPath(`${name}.png`), fullPage: true });
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    expect.soft(width, name).toBe(page.viewportSize()?.width);
    const { violations } = await new AxeBuilder({ page })
      .withTags(["wcag2a", "wcag2aa", "wcag21aa"])
      .analyze();
    expect
      .soft(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        name,
      )
      .toEqual([]);
  };

  await page.goto("/nowhere");
  await inspect("not-found", me.heading(t("deadEnd.notFound")));
  await me.link(t("deadEnd.home")).click();
  await inspect("landing", me.link(t("common.seePlans")));
  await me.link(t("auth.signIn")).click();
  await inspect("sign-in", me.heading(t("auth.signInTitle")));
  await me.link(t("auth.signUp")).click();
  await inspect("sign-up", me.button(t("auth.sendCode")));
  await me.signUp();
  await inspect("no-resumes", me.heading(t("resumes.empty")));

  await me.begin("example");
  await expect(me.firstPage()).toBeAttached();
  await inspect("editor", me.input(t("basics.name")));
  await page
    .getByRole("region", { name: t("kinds.work") })
    .getByRole("button", { expanded: false })
    .first()
    .click();
  await me.input(t("form.highlight", { number: 2 })).click();
  await inspect("entry", me.button(t("text.bold")));
  await me.button(t("editor.design")).click();
  await inspect("design", page.locator(".gallery img").nth(1));
  if (isMobile) await me.button(t("editor.preview")).click();
  await me.button(t("export.menu")).click();
  await inspect("preview", me.firstPage());
  await me.link(t("editor.back")).click();
  await inspect("resumes", page.locator(".resumes img"));

  await me.link(t("nav.pricing")).click();
  await inspect("pricing", me.buyButton(t("products.year")));
  await me.buyButton(t("products.year")).click();
  await inspect("checkout", me.button(t(isMobile ? "checkout.wechat_h5.go" : "sandbox.pay")));
  await me.pay();
  await inspect("paid", me.membership());
  await me.link(t("nav.orders")).click();
  await inspect("orders", page.getByRole("link", { name: t("products.year") }));
  await me.link(t("nav.wallet")).click();
  await inspect("wallet", me.heading(t("wallet.empty")));
  await me.link(t("nav.account")).click();
  await inspect("account", me.membership());
});
