import { expect, test } from "./support/fixtures";
import {
  askForRefund,
  choose,
  expectExports,
  expectStatus,
  fault,
  order,
  readReceipt,
} from "./support/shopping";

test("a WeChat code pays on a desktop, and the receipt downloads", async ({ user: me, page }) => {
  const orderNo = await order(me, me.t("products.month"));
  await expect(page.getByAltText(me.t("checkout.qr"))).toBeVisible();
  await expect(me.button(me.t("orders.receipt"))).toBeHidden();
  await me.pay();
  const { name, text } = await readReceipt(me);
  expect(name).toMatch(/^receipt-.+\.pdf$/);
  for (const fact of [orderNo, "29.00", "WeChat"]) expect(text).toContain(fact);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true });

  test("WeChat opens by a link, in place of a code", async ({ user: me, page }) => {
    const orderNo = await order(me, me.t("products.month"));
    await me.button(me.t("checkout.wechat_h5.go")).tap();
    await me.button("Pay").tap();
    await expectStatus(me, "paid");
    await expect(page).toHaveURL(`/checkout/${orderNo}`);
    const [read] = await Promise.all([page.waitForResponse(`**/orders/${orderNo}`), page.reload()]);
    expect(await read.json()).toMatchObject({ payment_method: "wechat_h5" });
    await expectExports(me, 55);
  });
});

test("dollars are paid by card alone, also after turning back once", async ({ user: me, page }) => {
  await page.goto("/pricing");
  await choose(me, "USD");
  await expect(me.text("$4.99")).toBeVisible();
  const orderNo = await order(me, me.t("products.month"));
  await expect(me.button(me.t("checkout.stripe.go"))).toBeVisible();
  await expect(page.getByRole("radio")).toHaveCount(0);

  await me.button(me.t("checkout.stripe.go")).click();
  await me.link("Back to Vitae").click();
  await expect(me.text(me.t("checkout.returned"))).toBeVisible();
  await me.button(me.t("checkout.stripe.go")).click();
  await expect(me.text("USD 4.99")).toBeVisible();
  await me.button("Pay").click();
  await expectStatus(me, "paid");
  await expect(page).toHaveURL(`/checkout/${orderNo}`);
  await expectExports(me, 55);
});

test("the wallet is topped up, pays, takes a refund, and lists all three", async ({ user: me, page }) => {
  const { t } = me;
  const orderNo = await order(me, t("products.month"));
  await choose(me, t("methods.wallet"));
  await expect(me.text(t("checkout.short", { amount: "¥29" }))).toBeVisible();
  await me.link(t("wallet.topUp")).click();
  await me.button(t("wallet.add", { amount: "¥50" })).click();
  await expect(page.getByRole("group", { name: t("checkout.method") }).locator("label")).toHaveText([
    t("methods.wechat"),
    t("methods.stripe"),
  ]);
  await me.pay();
  await expect(page.getByRole("definition").getByText("¥50")).toBeVisible();

  await page.goto(`/checkout/${orderNo}`);
  await choose(me, t("methods.wallet"));
  await me.button(t("checkout.payFromWallet", { amount: "¥29" })).dblclick();
  await expect(page.getByRole("definition").getByText("¥21")).toBeVisible();
  await askForRefund(me, "¥29");
  await expectStatus(me, "refunded");

  await me.link(t("nav.wallet")).click();
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText([
    /^Refund.*\+¥29$/,
    /^Purchase.*-¥29$/,
    /^Top-up.*\+¥50$/,
  ]);
  await expect(page.getByRole("region", { name: t("wallet.balance") }).locator("p")).toHaveText("¥50");
});

test("a cancelled order can no longer be paid at the provider", async ({ user: me, page }) => {
  const opened = page.waitForResponse("**/payments");
  await order(me, me.t("products.month"));
  const { payment_no } = (await (await opened).json()) as { payment_no: string };
  await me.button(me.t("checkout.cancel")).click();
  await expectStatus(me, "closed");
  expect((await page.request.post(`/sandbox/payments/${payment_no}/pay`, { data: {} })).status()).toBe(409);
});

test("a refund that the provider refuses says so, and a second goes through", async ({ user: me, page }) => {
  const { t } = me;
  const orderNo = await order(me, t("products.month"));
  await me.pay();
  await expectExports(me, 55);

  await fault(me, orderNo, "refund", "refund_fails");
  await askForRefund(me, "¥29");
  await expectStatus(me, "refunding");
  await expect(me.text(t("refund.failure.provider_refused"))).toBeVisible();
  await expectExports(me, 55);

  await askForRefund(me, "¥29");
  await expectStatus(me, "refunded");
  expect((await readReceipt(me)).text).toMatch(/refunded/i);
  await page.goto("/account");
  await expectExports(me, 5);
});

test("a top-up that has been spent from cannot be refunded", async ({ user: me, page }) => {
  const { t } = me;
  const topUp = await order(me, t("products.topUp"));
  await me.pay();
  await expect(page.getByRole("definition").getByText("¥50")).toBeVisible();
  await order(me, t("products.month"));
  await choose(me, t("methods.wallet"));
  await me.button(t("checkout.payFromWallet", { amount: "¥29" })).click();
  await expectStatus(me, "paid");

  await page.goto(`/checkout/${topUp}`);
  await askForRefund(me, "¥50");
  await expect(page.getByRole("dialog")).toContainText(t("problems.purchase-used"));
});
