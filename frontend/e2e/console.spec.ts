import { readFile } from "node:fs/promises";

import { expect } from "./support/fixtures";
import { chooseFile, giveReason, rowOf, section, test } from "./support/operator";
import { choose, downloadBy, expectExports, expectStatus, order } from "./support/shopping";

test("the console turns away someone without the role", async ({ user: me, page }) => {
  await page.goto("/console/orders");
  await expect(me.heading(me.t("console.locked.title"))).toBeVisible();
  await expect(me.link(me.t("nav.console"))).toHaveCount(0);
});

test("an operator reveals a phone for a reason, and that is recorded", async ({
  operator: me,
  buyer,
  page,
}) => {
  const { t } = me;
  const whole = buyer.phone.replaceAll(" ", "");
  await page.getByRole("searchbox").fill(buyer.phone);
  await page.keyboard.press("Enter");
  await expect(me.text(`****${whole.slice(-4)}`)).toBeVisible();
  await me.button(t("console.phone.reveal")).click();
  await giveReason(me, `Calling back, case ${whole.slice(-4)}`);
  await expect(me.text(whole)).toBeVisible();
  await expect(rowOf(me, t("console.phone.reads"), t("console.phone.purposes.reveal"))).toHaveCount(1);
  await section(me, t("console.log.title"));
  await expect(rowOf(me, t("console.log.title"), `case ${whole.slice(-4)}`)).toContainText(
    t("console.log.actions.reveal_phone"),
  );
  await page.goBack();
  await expect(me.button(t("console.phone.reveal"))).toBeVisible();
  await expect(me.text(whole)).toBeHidden();
});

test("an operator finds an order from a phone, reads what happened, and refunds it", async ({
  operator: me,
  buyer,
  page,
}) => {
  const { t } = me;
  const reason = "=1+1 <b>charged</b> by mistake, 客户来电";
  const orderNo = await order(buyer, t("products.month"));
  await buyer.pay();
  await expectExports(buyer, 55);
  const events = page.getByRole("list", { name: t("console.order.timeline") }).locator("p");

  await test.step("find it, and read it", async () => {
    await page.getByRole("searchbox").fill(buyer.phone);
    await page.keyboard.press("Enter");
    await me.link(orderNo).press("Enter");
    await expect(events).toContainText([
      "The buyer placed the order, for ¥29.",
      "The buyer paid ¥29 (WeChat Pay).",
      "The buyer received 31 days + 50 downloads.",
    ]);
    await expect(me.text(`****${buyer.phone.slice(-4)}`)).toBeVisible();
  });

  await test.step("refund it once, despite a lost reply and quick clicks", async () => {
    const keys: unknown[] = [];
    page.on("request", (request) => {
      if (request.url().endsWith("/refunds")) keys.push(request.headers()["idempotency-key"]);
    });
    const confirm = me.button(t("refund.confirm", { amount: "¥29" }));
    await me.button(t("console.order.refund")).press("Enter");
    await expect(me.input(t("console.reason.label"))).toBeFocused();
    await confirm.click();
    await expect(me.text(t("console.reason.missing"))).toBeVisible();

    // The order's page is held as it is, or it would learn of the refund before the second try.
    await page.route(`**/admin/orders/${orderNo}`, (route) => route.abort());
    await me.loseNextReply("POST", "**/refunds");
    await me.input(t("console.reason.label")).fill(reason);
    await confirm.click();
    await expect(me.text(t("problems.offline"))).toBeVisible();
    await confirm.evaluate((button: HTMLElement) => {
      for (let clicks = 0; clicks < 3; clicks++) button.click();
    });
    await expect(me.text(t("console.order.refundStarted"))).toBeVisible();
    await page.unroute(`**/admin/orders/${orderNo}`);
    expect(keys).toEqual([expect.any(String), keys[0]]);
    await expect(events).toContainText(["The purchase was taken back", "The order was marked as refunded."]);
    await expect(me.button(t("console.order.refund"))).toBeHidden();
  });

  await test.step("the buyer, the log and its file agree", async () => {
    await buyer.page.reload();
    await expectStatus(buyer, "refunded");
    await section(me, t("console.refunds.title"));
    await expect(rowOf(me, t("console.refunds.title"), orderNo)).toContainText(["Refunded"]);
    await section(me, t("console.log.title"));
    await expect(rowOf(me, t("console.log.title"), orderNo)).toHaveCount(1);
    await expect(rowOf(me, t("console.log.title"), orderNo)).toContainText(reason);
    await section(me, t("console.downloads.title"));
    await choose(me, t("console.downloads.tables.actions"));
    const { name, path } = await downloadBy(me, t("console.downloads.go"));
    expect(name).toMatch(/^vitae-actions-.+\.csv$/);
    const file = await readFile(path, "utf8");
    expect(file).toContain(reason);
    expect(file).not.toContain(`"${reason}`);
  });
});

test("the overview counts a sale, in its figures and in each chart's table", async ({
  operator: me,
  buyer,
  page,
}) => {
  const { t } = me;
  const tables = [t("console.overview.revenueChart", { currency: "CNY" }), t("console.overview.ordersChart")];
  const read = async () => {
    await page.goto("/console?currency=CNY");
    await expect(page.getByRole("table", { name: tables[1] }).getByRole("cell")).toHaveCount(30);
    const places = [
      page.getByRole("definition").first(),
      ...tables.map((name) => page.getByRole("table", { name }).getByRole("cell")),
    ];
    const texts = await Promise.all(places.map((place) => place.allTextContents()));
    return texts.map((cells) =>
      Math.round(cells.reduce((sum, cell) => sum + Number(cell.replace(/[¥,]/g, "")), 0) * 100),
    );
  };
  const before = await read();
  await order(buyer, t("products.year"));
  await buyer.pay();
  expect((await read()).map((now, index) => (now - (before[index] ?? 0)) / 100)).toEqual([199, 199, 1]);
});

test("a bulk grant is previewed, gives each row's result, and gives nothing twice", async ({
  operator: me,
  buyer,
}) => {
  const { t } = me;
  const name = `名单 & co ${buyer.phone.slice(-4)}.csv`;
  // As Excel's "Unicode text": UTF-16, which would not survive being read as text on the way.
  const file = (second: string) =>
    Buffer.from(`\ufeff手机号\t天数\t导出次数\r\n${buyer.phone}\t7\t3\r\n${second}\t\t2\r\n`, "utf16le");
  const row = (text: string) => rowOf(me, t("console.grants.rows"), text);

  await section(me, t("console.grants.title"));
  await chooseFile(me, t("console.grants.choose"), "notes.csv", "nothing,useful\n1,2\n");
  await expect(me.text("No header row was found")).toBeVisible();
  const withNote = (megabytes: number) => `phone,days,note\n${me.phone},1,${"n".repeat(megabytes * 2 ** 20)}`;
  await chooseFile(me, t("console.grants.choose"), "long.csv", withNote(2));
  await expect(me.text(t("console.grants.tooLarge"))).toBeVisible();
  await chooseFile(me, t("console.grants.choose"), "long.csv", withNote(1.5));
  await expect(me.text(t("console.grants.summary", { ready: 1, refused: 0 }))).toBeVisible();
  await chooseFile(me, t("console.grants.choose"), name, file("1.37E+10"));
  await expect(me.text(t("console.grants.summary", { ready: 1, refused: 1 }))).toBeVisible();
  await buyer.page.goto("/account");
  await expectExports(buyer, 5);

  await me.button(t("console.grants.start", { count: 1 })).click();
  await giveReason(me, "Sorry for the outage");
  await expect(me.text(t("console.grants.finished", { done: 2, total: 2 }))).toBeVisible();
  await expect(row("7 days + 3 downloads")).toContainText(t("console.grants.states.granted"));
  await expect(row(t("console.grants.refusals.number_destroyed"))).toBeVisible();

  await chooseFile(me, t("console.grants.again"), "corrected.csv", file(me.phone));
  await me.button(t("console.grants.start", { count: 2 })).click();
  await giveReason(me, "The second row, corrected");
  await expect(row(t("console.grants.states.granted"))).toHaveCount(2);
  await buyer.page.reload();
  await expectExports(buyer, 8);
  await me.page.goto("/account");
  await expectExports(me, 7);
});
