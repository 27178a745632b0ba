import { expect, test } from "./support/fixtures";
import type { Visitor } from "./support/Visitor";

interface JsonResume {
  basics: { summary: string };
  work: { position: string; highlights: string[] }[];
  skills: { keywords: string[] }[];
  awards: { title: string }[];
}

const exported = async (me: Visitor) => JSON.parse((await me.download("json-resume")).text) as JsonResume;

test.beforeEach(async ({ user }) => {
  await user.begin("blank");
});

test("what looks like markup stays as typed", async ({ user: me }) => {
  const typed = "Errors <1%; 2*3*4; __init__ **x** List<String>; ASP.NET {{name}}";
  await me.input(me.t("basics.summary")).pressSequentially(typed);
  expect((await exported(me)).basics.summary).toBe(typed);
});

test("bold, italic and links are set by keyboard and survive a reload", async ({ user: me, page }) => {
  const summary = me.input(me.t("basics.summary"));
  await summary.focus();
  for (const [keys, word] of [
    ["Control+b", "strong"],
    ["Control+i", "slanted"],
  ] as const) {
    await page.keyboard.press(keys);
    await page.keyboard.type(word);
    await page.keyboard.press(keys);
    await page.keyboard.type(" ");
  }
  await page.keyboard.press("Control+k");
  await page.keyboard.type("not an address\n");
  await expect(me.text(me.t("text.badAddress"))).toBeVisible();
  await page.keyboard.press("Control+a");
  await page.keyboard.type("example.com/me\n");
  await expect(summary).toBeFocused();
  await me.saved();
  await page.reload();
  await expect(summary.locator("strong")).toHaveText("strong");
  await expect(summary.locator("em")).toHaveText("slanted");
  await expect(summary.locator("a")).toHaveAttribute("href", "https://example.com/me");
});

test("Enter starts a highlight, Backspace removes an empty one, and pasted lines become one each", async ({
  user: me,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("Three\nFour"));
  await me.button(me.t("addEntry.work")).click();
  await me.button(me.t("form.addHighlight")).click();
  await page.keyboard.type("One\nTwo\n");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("!\n");
  await page.keyboard.press("Control+v");
  await page.keyboard.type("!");
  expect((await exported(me)).work[0]?.highlights).toEqual(["One", "Two!", "Three", "Four!"]);
});

test("entries are moved, hidden, removed and brought back", async ({ user: me, page }) => {
  const { t } = me;
  const positions = async () => (await exported(me)).work.map(({ position }) => position);
  for (const position of ["Baker", "Cook", "Chef"]) {
    await me.button(t("addEntry.work")).click();
    await page.keyboard.type(position);
  }
  await me.button(t("rows.up", { name: "Chef" })).press("Enter");
  await page.keyboard.press("Enter");
  await me.button(t("rows.hide", { name: "Baker" })).click();
  expect(await positions()).toEqual(["Chef", "Cook"]);

  await me.button(t("rows.show", { name: "Baker" })).click();
  await me.button(t("rows.remove", { name: "Chef" })).click();
  expect(await positions()).toEqual(["Baker", "Cook"]);
  await me.button(t("rows.undo")).click();
  expect(await positions()).toEqual(["Chef", "Baker", "Cook"]);
});

test("a section is added, and keywords split at either comma or Enter", async ({ user: me, page }) => {
  await me.button(me.t("kinds.awards")).click();
  await page.keyboard.type("Golden Whisk");
  await me.button(me.t("addEntry.skills")).click();
  await me.input(me.t("fields.skills")).pressSequentially("Rye bread, 面点，Pastry\nStill typing");
  const { awards, skills } = await exported(me);
  expect(awards[0]?.title).toBe("Golden Whisk");
  expect(skills[0]?.keywords).toEqual(["Rye bread", "面点", "Pastry", "Still typing"]);
});

test("the resume's language sets its headings, whatever the app's is", async ({ user: me, page }) => {
  await me.button(me.t("addEntry.work")).click();
  await page.keyboard.type("Baker");
  await me.button(me.t("editor.design")).click();
  await page.getByLabel(me.t("design.language")).selectOption("zh");
  expect((await me.download("pdf")).text).toContain("工作经历");
  const word = await me.download("docx");
  expect(word.name).toMatch(/\.docx$/);
  expect(word.text).toContain("word/document.xml");
});
