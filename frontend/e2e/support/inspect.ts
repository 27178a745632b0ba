import AxeBuilder from "@axe-core/playwright";
import { expect, type Locator, test } from "@playwright/test";

import type { Visitor } from "./Visitor";

/** Once `ready` shows: takes a screenshot, and checks that the page fits the screen and passes axe. */
export async function inspect({ page }: Visitor, name: string, ready: Locator) {
  await expect(ready).toBeVisible();
  await expect(page.locator(".loading:visible")).toHaveCount(0);
  await page.screenshot({ path: test.info().outputPath(`${name}.png`), fullPage: true });
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect.soft(width, name).toBe(page.viewportSize()?.width);
  const { violations } = await new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa", "wcag21aa"]).analyze();
  const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect.soft(faults, name).toEqual([]);
}
