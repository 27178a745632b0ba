import { existsSync } from "node:fs";

import { en } from "../src/tour/en";
import { EXPERIMENTS, FILES } from "../src/tour/experiments";
import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";

const EXPECTED = {
  repeated_click: {
    findings: { requests: "50", orders_in_answers: "1", orders_stored: "1" },
    once: /insert orders/,
  },
  repeated_notification: {
    findings: { notifications_acknowledged: "50", payments_recorded: "1", grants: "1" },
    once: /insert settlements/,
  },
  lost_notification: {
    findings: { notifications_acknowledged: "0", payments_recorded: "1", grants: "1" },
    once: /payment succeeded \(check-back\)/,
  },
  late_payment: {
    findings: { order_status: "closed", paid_at_provider: "990", refunded_at_provider: "990", grants: "0" },
    once: /refund succeeded/,
  },
  failed_registration: {
    findings: { users: "1", wallets: "2", wallets_after_sweep: "1" },
    once: /delete wallets/,
  },
  offer_rush: {
    findings: { stock: "3", requests: "12", orders_stored: "3", sold_out: "9", stock_left: "0" },
    once: /remaining 1 → 0/,
  },
  hot_key: { findings: { reads_answered: "200", loads: "1" }, once: en.steps.drop_key },
  failed_refund: {
    findings: { exports_before: "15", exports_after: "15", order_status: "paid", refunded_at_provider: "0" },
    once: /kind restore/,
  },
  stored_phone: {
    findings: {
      phone: /^\+86137\d{8}$/,
      phone_sealed: /^[\da-f]{80,}$/,
      phone_hash: /^[\da-f]{64}$/,
      password_hash: /^\$argon2id\$/,
    },
    once: /insert users/,
  },
};

for (const name of EXPERIMENTS)
  test(`the tour shows what happens: ${en.experiments[name].title}`, async ({ visitor }) => {
    const { page } = visitor;
    await page.goto("/");
    await visitor.link("How it works").click();
    await visitor.link(en.experiments[name].title).click();
    await visitor.button(en.run).click();
    await expect(visitor.button(en.again)).toBeVisible({ timeout: 160_000 });

    await expect(page.getByRole("alert")).toHaveCount(0);
    for (const [finding, value] of Object.entries<string | RegExp>(EXPECTED[name].findings)) {
      const label = en.findings[finding as keyof typeof en.findings];
      await expect(page.locator(`dt:text-is("${label}") + dd`)).toHaveText(value);
    }
    const events = page.getByRole("list", { name: en.timeline }).getByRole("listitem");
    await expect(events.filter({ hasText: EXPECTED[name].once })).toHaveCount(1);
    await expect(page.getByText(FILES[name])).toBeVisible();
    expect(existsSync(new URL(`../../${FILES[name]}`, import.meta.url))).toBe(true);
  });

for (const locale of ["en-US", "zh-CN"])
  test.describe(locale, () => {
    test.use({ locale });
    test("the tour is accessible and fits the screen", async ({ visitor }) => {
      await visitor.page.goto("/how-it-works/failed_refund");
      await visitor.button(visitor.t("tour.run")).click();
      for (const width of [1440, 390]) {
        await visitor.page.setViewportSize({ width, height: 900 });
        await inspect(visitor, `tour-${width}`, visitor.button(visitor.t("tour.again")));
      }
    });
  });
