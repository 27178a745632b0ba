import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";

test("a fault leads to its field, and a posting is compared with the PDF", async ({ user: me, page }) => {
  await me.begin("example");
  const email = me.input(me.t("basics.email"));
  await email.fill("iris@gmial.com");
  await me.input(me.t("basics.headline")).fill("Zookeeper and Elixir engineer");

  await me.button(me.t("editor.checks")).click();
  await me.input(me.t("checks.posting")).fill("You have experience with Elixir, COBOL and payroll systems.");
  await me.button(me.t("checks.compare")).click();
  const terms = (name: string) => page.getByRole("list", { name }).getByRole("listitem");
  await expect(terms(me.t("checks.missing", { number: 2 }))).toHaveText(["COBOL", "payroll systems"]);
  await page.locator(".checks summary").first().click();
  await expect(page.locator(".checks pre").first()).toContainText("iris@gmial.com");
  const fault = me.button(me.t("checks.codes.email-misspelt", { subject: "gmial.com" }));
  await inspect(me, "checks", fault);

  await fault.click();
  await expect(email).toBeFocused();
  await email.fill("iris@example.com");
  await me.button(me.t("editor.checks")).click();
  await expect(me.text(me.t("checks.none"))).toBeVisible();
  await expect(terms(me.t("checks.found", { number: 1 }))).toHaveText(["Elixir"]);
});
