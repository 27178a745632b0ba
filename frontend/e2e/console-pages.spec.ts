import { expect } from "./support/fixtures";
import { inspect } from "./support/inspect";
import { chooseFile, giveReason, section, test } from "./support/operator";
import { expectExports, order } from "./support/shopping";

test("every page of the console fits the screen and passes axe", async ({ operator: me, page }) => {
  test.slow();
  const { t } = me;
  const orderNo = await order(me, t("products.month"));
  await me.pay();
  await expectExports(me, 55);
  await me.link(t("nav.console")).click();

  await page.getByRole("searchbox").fill(me.phone);
  await me.button(t("console.search.title")).click();
  await inspect(me, "search", me.link(orderNo));
  await me.link(orderNo).click();
  await me.button(t("console.order.refund")).click();
  await inspect(me, "reason", page.getByRole("dialog"));
  await giveReason(me, "Bought by mistake");
  await inspect(me, "order", me.text(t("console.timeline.order_refunded")));

  await section(me, t("console.grants.title"));
  const file = `phone,days,exports\n${me.phone},7,3\n1.37E+10,7,3\n`;
  await chooseFile(me, t("console.grants.choose"), `${orderNo}.csv`, file);
  await inspect(me, "preview", me.heading(t("console.grants.preview")));
  await me.button(t("console.grants.start", { count: 1 })).click();
  await giveReason(me, "Sorry for the trouble");
  await inspect(me, "batch", me.text(t("console.grants.finished", { done: 2, total: 2 })));

  await section(me, t("console.caches.title"));
  // The gateway passes on ten reads a second at most, so the key takes a while to count as hot.
  await expect(async () => {
    for (const until = Date.now() + 5000; Date.now() < until;) await page.request.get("/api/v1/products");
    await page.reload();
    await expect(me.text("products:all")).toBeVisible({ timeout: 1000 });
  }).toPass({ intervals: [0] });
  await inspect(me, "caches", me.text("products:all"));
  await me.button(t("console.caches.purge")).click();
  await giveReason(me, "After a change by hand");
  await expect(me.text(t("console.caches.purged"))).toBeVisible();

  for (const name of [
    "overview",
    "orders",
    "refunds",
    "attention",
    "downloads",
    "log",
    "catalogue",
  ] as const) {
    await section(me, t(`console.${name}.title`));
    await inspect(me, name, page.getByRole("heading", { level: 1, name: t(`console.${name}.title`) }));
  }
  const opener = me.button(t("console.catalogue.addOffer"));
  await opener.press("Enter");
  await inspect(me, "offer", page.getByRole("dialog"));
  await page.keyboard.press("Escape");
  await expect(opener).toBeFocused();

  await opener.click();
  await me.input("SKU").fill(`tour-${orderNo}`);
  await me.input(t("console.product.days")).fill("90");
  await me.input(t("console.product.stock")).fill("10");
  await me.input("CNY").fill("9.9");
  await giveReason(me, "Spring sale");
  await me.link(t("nav.pricing")).click();
  await inspect(me, "pricing", me.text(t("offers.left", { count: 10 })).last());
});
