import { expect } from "./support/fixtures";
import { inspect } from "./support/inspect";
import { corrupt, giveReason, rowOf, section, test, vitae } from "./support/operator";
import { askForRefund, choose, expectExports, expectStatus, order } from "./support/shopping";
import type { Visitor } from "./support/Visitor";

async function purchase(buyer: Visitor) {
  const orderNo = await order(buyer, buyer.t("products.month"));
  await buyer.pay();
  await expectExports(buyer, 55);
  return orderNo;
}

const killEvent = (orderNo: string) =>
  corrupt(
    "entitlement",
    `UPDATE inbox SET state = 'dead', failures = 6, last_error = 'disk full'
     WHERE key = $1 AND kind = 'OrderPaid' AND state = 'done'`,
    orderNo,
  );

test("a dead letter is flagged, read and replayed", async ({ operator: me, buyer }) => {
  const { t } = me;
  const orderNo = await purchase(buyer);
  await killEvent(orderNo);
  await me.link(t("console.overview.review")).click();
  const letter = rowOf(me, t("console.letters.title"), orderNo);
  await expect(letter).toContainText("disk full");
  await letter.getByText(t("console.letters.payload")).click();
  await inspect(me, "dead-letter", letter.locator("pre"));
  await letter.getByRole("button", { name: t("console.letters.replay") }).click();
  await giveReason(me, "The disk has room again");
  await expect(letter).toBeHidden();
});

test("an audit's findings are repaired or dismissed", async ({ operator: me, buyer }) => {
  const { t } = me;
  const orderNo = await purchase(buyer);
  await killEvent(orderNo);
  // The console's own audit would make this repair by itself.
  expect(vitae("audit", "--no-repair").status).toBe(1);
  await section(me, t("console.attention.title"));

  const findings = rowOf(me, t("console.findings.title"), orderNo);
  const stuck = findings.filter({ hasText: t("console.faults.event_stuck") });
  const unpaid = findings.filter({ hasText: t("console.faults.order_without_payment") });
  await stuck.getByRole("button", { name: t("console.findings.repair") }).click();
  await giveReason(me, "The disk has room again");
  await expect(stuck).toBeHidden();

  await corrupt("order", "UPDATE orders SET amount = 1 WHERE order_no = $1", orderNo);
  await me.button(t("console.audits.run")).click();
  await giveReason(me, "A buyer complained");
  await unpaid.getByRole("button", { name: t("console.findings.dismiss") }).click();
  await giveReason(me, "The price was changed by hand");
  await expect(findings).toHaveCount(0);
  await choose(me, t("console.findings.states.dismissed"));
  await expect(unpaid).toBeVisible();
  await expect(unpaid.getByRole("button")).toHaveCount(0);
  await choose(me, t("console.findings.states.closed"));
  await expect(stuck).toBeVisible();
});

test("a stuck refund is retried, and finishes", async ({ operator: me, buyer }) => {
  const { t } = me;
  const orderNo = await purchase(buyer);
  await askForRefund(buyer, "¥29");
  await expectStatus(buyer, "refunded");
  // As if the saga had died a month ago, just before its last step.
  await corrupt(
    "order",
    `WITH reopened AS (UPDATE orders SET status = 'refunding' WHERE order_no = $1)
     UPDATE refund_sagas SET step = 'refunding', updated_at = now() - interval '30 days',
                             due_at = now() + interval '1 day' WHERE order_no = $1`,
    orderNo,
  );
  await buyer.page.reload();
  await inspect(buyer, "refunding", buyer.heading(t("orders.status.refunding")));
  await section(me, t("console.attention.title"));
  const saga = rowOf(me, t("console.sagas.title"), orderNo);
  await inspect(me, "stuck-saga", saga);
  await saga.getByRole("button", { name: t("console.sagas.retry") }).click();
  await giveReason(me, "The provider is back");
  await expectStatus(buyer, "refunded");
  await expect(saga).toBeHidden();
});
