import { expect, test } from "./support/fixtures";
import type { Visitor } from "./support/Visitor";

async function expectOneOrder(me: Visitor) {
  await expect(me.page.getByAltText(me.t("checkout.qr"))).toBeVisible();
  await me.page.goto("/orders");
  await expect(me.page.getByRole("main").getByRole("listitem")).toHaveCount(1);
}

test("clicks in quick succession place one order", async ({ user: me, page }) => {
  await page.goto("/pricing");
  // All in one task, so no render can come between them and disable the button.
  await me.buyButton(me.t("products.month")).evaluate((button: HTMLElement) => {
    for (let clicks = 0; clicks < 3; clicks++) button.click();
  });
  await expectOneOrder(me);
});

test("buying again after a lost reply finds the first order", async ({ user: me, page }) => {
  await page.goto("/pricing");
  await me.loseNextReply("POST", "**/api/v1/orders");
  await me.buyButton(me.t("products.month")).click();
  await expect(me.text(me.t("problems.offline"))).toBeVisible();
  await me.buyButton(me.t("products.month")).dblclick();
  await expectOneOrder(me);
});

test("checkout turns to paid when the buyer pays somewhere else", async ({ user: me, page }) => {
  await page.goto("/pricing");
  const opened = page.waitForResponse("**/payments");
  await me.buyButton(me.t("products.exports", { count: 10 })).click();
  const { payment_no } = (await (await opened).json()) as { payment_no: string };
  await expect(await page.request.post(`/sandbox/payments/${payment_no}/pay`, { data: {} })).toBeOK();
  await expect(me.text(me.t("common.exportsLeft", { count: 15 }))).toBeVisible();
});

test("with no downloads left, a PDF leads to the plans and Markdown stays free", async ({ user: me }) => {
  const { t } = me;
  await me.begin("blank");
  for (const take of [1, 2, 3, 4, 5]) {
    await me.input(t("basics.name")).fill(`Take ${take}`);
    expect((await me.download("pdf")).text).toContain(`Take ${take}`);
  }
  await me.input(t("basics.name")).fill("Take 6");
  expect((await me.download("markdown")).text).toContain("Take 6");
  await me.askFor("pdf");
  await expect(me.heading(t("export.needExports"))).toBeVisible();
  await me.link(t("common.seePlans")).click();
  await expect(me.heading(t("pricing.title"))).toBeVisible();
});
