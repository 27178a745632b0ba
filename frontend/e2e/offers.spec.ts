import { randomInt } from "node:crypto";

import { parsePrice, priceText } from "../src/console/amounts";
import { expect } from "./support/fixtures";
import { giveReason, rowOf, section, test } from "./support/operator";
import { expectStatus } from "./support/shopping";
import type { Visitor } from "./support/Visitor";

test("a typed price is read exactly, or refused", () => {
  const read = {
    "19.99": 1999,
    "0.07": 7,
    "29": 2900,
    " ¥ 9.9": 990,
    "4,99 €": 499,
    "1,299.00": 129_900,
    "２９。９元": 2990,
  };
  for (const [typed, amount] of Object.entries(read))
    expect(parsePrice(typed, "CNY")?.amount, typed).toBe(amount);
  for (const typed of ["", "0", "-5", "1,299", "9.999", "1e3", "1.2.3", "free", "1000000"]) {
    expect(parsePrice(typed, "CNY"), typed).toBeNull();
  }
  expect(parsePrice("1,299", "JPY")?.amount).toBe(1299);
  expect(parsePrice("12.5", "JPY")).toBeNull();
  const changed = Array.from({ length: 5000 }, (_, index) => index + 1).filter(
    (amount) => parsePrice(priceText({ amount, currency: "USD" }), "USD")?.amount !== amount,
  );
  expect(changed).toEqual([]);
});

test("a limited offer is one a person, sells out, and gets unpaid stock back", async ({
  operator: me,
  buyer,
}) => {
  const { t } = me;
  const count = randomInt(1000, 100_000);
  const [sku, name] = [`offer-${count}`, t("products.exports", { count })];
  const card = ({ page }: Visitor) => page.getByRole("region", { name: t("offers.named", { name }) });
  const take = async (who: Visitor) => {
    await who.page.goto("/pricing");
    await who.button(t("offers.buyNamed", { name })).click();
  };

  await section(me, t("console.catalogue.title"));
  await me.button(t("console.catalogue.addOffer")).click();
  await me.input("SKU").fill("Pro-Month");
  await me.page.getByRole("radio", { name: t("console.product.kinds.exports") }).check();
  await me.input(t("console.product.exports")).fill(String(count));
  await me.input(t("console.product.stock")).fill("2");
  await me.input("CNY").fill("1,999");
  await me.button(t("console.product.save")).click();
  await expect(me.text(t("console.product.skuTaken", { sku: "pro-month" }))).toBeVisible();
  await me.input("SKU").fill(sku);
  await expect(me.page.getByRole("alert")).toContainText("“1,999” is unclear");
  await me.input("CNY").fill("19.99");
  await giveReason(me, "Spring sale");
  await expect(rowOf(me, t("console.catalogue.title"), sku)).toContainText("¥19.99");

  await take(buyer);
  await buyer.pay();
  await take(buyer);
  await expect(buyer.text(t("problems.offer-already-taken"))).toBeVisible();
  await expect(card(buyer)).toContainText(t("offers.left", { count: 1 }));

  await take(me);
  await expect(card(buyer)).toContainText(t("offers.soldOut"));
  await expect(card(buyer).getByRole("button")).toHaveCount(0);
  await me.button(t("checkout.cancel")).click();
  await expectStatus(me, "closed");
  await expect(card(buyer)).toContainText(t("offers.left", { count: 1 }));

  await me.page.goto("/console/catalogue");
  await me.button(t("console.catalogue.editNamed", { sku })).click();
  await me.page.getByRole("checkbox", { name: t("console.catalogue.onSale") }).uncheck();
  await giveReason(me, "The sale is over");
  await expect(card(buyer)).toBeHidden();
});
