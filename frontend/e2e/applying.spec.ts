import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";

const job = (number: number) => ({
  name: `Bakery ${number}`,
  position: "Baker",
  startDate: `${2022 - number}-12-01`,
  endDate: `${2023 - number}-11`,
  highlights: ["Rye", "Spelt", "Brioche", "Bagels", "Pretzels"].map((bread) => `${bread} for shop ${number}`),
});
const RESUME = JSON.stringify({
  basics: { name: "Tove Lindqvist", label: "Baker", email: "tove@example.com", phone: "+46 70 174 06 05" },
  work: [1, 2, 3, 4, 5, 6, 7].map(job),
});

test.describe("at UTC+13", () => {
  test.use({ timezoneId: "Pacific/Tongatapu" });

  test("a job seeker imports, edits, tailors to a posting, fits one page, shares and exports", async ({
    user: me,
    page,
    elsewhere,
  }) => {
    const { t } = me;
    const headline = me.input(t("basics.headline"));
    const choose = async (hint: string) => {
      await me.button(t("library.menu")).click();
      await page.getByRole("button", { name: hint }).click();
    };
    await me.importFile(RESUME);
    await me.button(t("importing.save")).click();
    await me.input(t("basics.city")).fill("Malmö");
    await me.saved();

    await choose(t("copies.tailorHint"));
    await me.input(t("copies.name")).fill("Harbour Hotel");
    await page.keyboard.press("Enter");
    await expect(me.button(t("copies.differences"))).toBeVisible();
    await me.button(t("editor.checks")).click();
    await me.input(t("checks.posting")).fill("You have experience with brioche and sourdough.");
    await me.button(t("checks.compare")).click();
    await expect(page.getByRole("list", { name: t("checks.missing", { number: 1 }) })).toHaveText(
      "sourdough",
    );
    await me.button(t("editor.content")).click();
    await headline.fill("Sourdough baker");
    await me.button(t("editor.checks")).click();
    await expect(page.getByRole("list", { name: t("checks.found", { number: 2 }) })).toBeVisible();

    await expect(page.locator(".preview-page")).toHaveCount(2);
    await me.button(t("editor.design")).click();
    await page.getByRole("radio", { name: t("editor.pages", { count: 1 }) }).check();
    await expect(page.locator(".preview-page")).toHaveCount(1);
    await inspect(me, "fitted", me.firstPage());

    await choose(t("sharing.hint"));
    await me.button(t("sharing.make")).click();
    const guest = await elsewhere({ timezoneId: "America/Los_Angeles" });
    await guest.page.goto(await me.input(t("sharing.link")).inputValue());
    await guest.button(t("shared.showText")).click();
    await expect(guest.page.getByRole("main")).toContainText("Dec 2021");
    await page.keyboard.press("Escape");

    const { name, text } = await me.download("pdf");
    expect(name).toBe("Harbour Hotel.pdf");
    expect(text.trimEnd().split("\f")).toHaveLength(1);
    for (const words of ["Sourdough baker", "Malmö", "Dec 2021", "Pretzels for shop 7"])
      expect(text).toContain(words);
  });
});
