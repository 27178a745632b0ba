import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";
import type { Visitor } from "./support/Visitor";

const work = async (me: Visitor) =>
  (JSON.parse((await me.download("json-resume")).text) as { work: Record<string, unknown>[] }).work;

test("a click on the page opens its field, and undo and redo cross fields", async ({ user: me, page }) => {
  await me.begin("example");
  await page.locator('[data-region$=".organization"]').first().click();
  const employer = me.input(me.t("fields.employer"));
  await expect(employer).toBeFocused();
  const before = await employer.inputValue();
  await employer.fill("Harbour Mill");
  await me.input(me.t("basics.summary")).fill("Mills grain.");

  await page.keyboard.press("Control+z");
  await expect(me.input(me.t("basics.summary"))).not.toHaveText("Mills grain.");
  await expect(employer).toHaveValue("Harbour Mill");
  await me.button(me.t("studio.undo")).click();
  await expect(employer).toHaveValue(before);
  await page.keyboard.press("Control+Shift+z");
  expect((await work(me))[0]?.name).toBe("Harbour Mill");
});

test("entries are dragged, an employer gets a second role, and Word's list marks stay out", async ({
  user: me,
  page,
}) => {
  await me.begin("blank");
  for (const position of ["Baker", "Cook"]) {
    await me.button(me.t("addEntry.work")).click();
    await page.keyboard.type(position);
    await page.getByRole("button", { name: position, exact: true }).click();
  }
  const entry = (name: string) => page.locator(".entry", { hasText: name });
  await entry("Cook").locator(".grip").hover();
  const target = await entry("Baker").boundingBox();
  await page.mouse.down();
  await page.mouse.move(target?.x ?? 0, (target?.y ?? 0) + 10, { steps: 8 });
  await page.mouse.up();
  expect((await work(me)).map(({ position }) => position)).toEqual(["Cook", "Baker"]);

  await page.getByRole("button", { name: "Cook", exact: true }).click();
  await me.input(me.t("fields.employer")).fill("The Quay");
  await me.button(me.t("studio.addRole")).click();
  await page.keyboard.type("Porter");
  await me.button(me.t("form.addHighlight")).click();
  await page.locator(":focus").evaluate((field) => {
    const item = (text: string) =>
      `<p class=MsoListParagraph style="color:red"><span style='mso-list:Ignore'>·<span>&nbsp;&nbsp;</span></span>${text}<o:p></o:p></p>`;
    const clipboardData = new DataTransfer();
    clipboardData.setData(
      "text/html",
      `${item("Washed&nbsp;pans")}<p>&nbsp;</p>${item("Fetched <b>fish</b>")}`,
    );
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  expect((await work(me)).slice(0, 2)).toEqual([
    { position: "Cook", name: "The Quay" },
    { position: "Porter", name: "The Quay", highlights: ["Washed pans", "Fetched fish"] },
  ]);
});

test("pasted text keeps the bold and italic that its styles gave it", async ({ user: me, page }) => {
  await me.begin("blank");
  const summary = me.input(me.t("basics.summary"));
  await summary.click();
  await page.locator(":focus").evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData(
      "text/html",
      `<style>.aside { font-style: italic }</style><b style="font-weight:normal"><p>Set style="plain"
       <span style="font-weight:700">twice</span> <span class="aside">daily</span></p></b>`,
    );
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await expect(summary).toHaveText('Set style="plain" twice daily');
  await expect(summary.locator("strong")).toHaveText("twice");
  await expect(summary.locator("em")).toHaveText("daily");
});

test("a photo is cropped and printed, and a letter gets its own page", async ({ user: me, page }) => {
  await me.begin("example");
  const chooser = page.waitForEvent("filechooser");
  await me.button(me.t("studio.photo.add")).click();
  await (await chooser).setFiles({ name: "me.png", mimeType: "image/png", buffer: await page.screenshot() });
  await page.getByLabel(me.t("studio.photo.zoom"), { exact: true }).fill("200");
  await inspect(me, "crop", me.button(me.t("studio.photo.use")));
  await me.button(me.t("studio.photo.use")).click();
  await expect(page.locator('[data-region="basics.photo"]')).toBeVisible();

  await me.button(me.t("kinds.letter")).click();
  await me.input(me.t("fields.letterText")).fill("I should like to bake for you.");
  await me.button(me.t("editor.design")).click();
  await page.getByRole("radio", { name: me.t("editor.pages", { count: 1 }) }).check();
  const pages = (await me.download("pdf")).text.trimEnd().split("\f");
  expect(pages.map((text) => text.includes("bake for you"))).toEqual([false, true]);
});

test("a newer template is offered side by side, and changes nothing unless chosen", async ({
  user: me,
  page,
}) => {
  // Every template is at its first version, so this plays a server that has a second.
  await page.route("**/api/v1/templates", async (route) => {
    const { items } = (await (await route.fetch()).json()) as { items: object[] };
    await route.fulfill({
      json: { items: items.slice(0, 1).map((template) => ({ ...template, version: 2 })) },
    });
  });
  const versions: string[] = [];
  await page.route("**/api/v1/resumes/*", (route) => {
    const sent = route.request().postData() ?? "";
    if (route.request().method() === "PUT") versions.push(/"template_version":(\d)/.exec(sent)?.[1] ?? "");
    return route.continue({ postData: sent.replace('"template_version":2', '"template_version":1') });
  });
  await page.reload();
  await me.begin("example");
  await me.button(me.t("editor.design")).click();
  await me.button(me.t("studio.upgrade.compare")).click();
  await expect(page.locator(".side-by-side .stack:has(img)")).toHaveCount(2);
  await inspect(me, "upgrade", me.button(me.t("studio.upgrade.keep")));
  await me.button(me.t("studio.upgrade.keep")).click();
  expect(versions).toEqual([]);

  await me.button(me.t("studio.upgrade.compare")).click();
  await me.button(me.t("studio.upgrade.use")).click();
  await expect.poll(() => versions).toEqual(["2"]);
});
