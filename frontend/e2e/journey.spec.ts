import { expect, test } from "./support/fixtures";

const FILE = {
  basics: { name: "Noor Halvorsen", label: "Cartographer", image: "https://example.com/noor.jpg" },
  work: [
    { name: "北辰测绘", position: "Survey Lead", startDate: "2019-04", highlights: ["Mapped 40 fjords"] },
  ],
};

test("sign up, write, import, pay, and download a PDF", async ({ visitor: me, page, isMobile }) => {
  const { t } = me;

  await test.step("sign up", async () => {
    await page.goto("/");
    await me.link(t("landing.start")).click();
    await me.signUp();
    await expect(me.heading(t("resumes.empty"))).toBeVisible();
  });

  await test.step("write beside the preview", async () => {
    await me.begin("blank");
    await expect(me.firstPage()).toBeAttached();
    const blank = await me.firstPage().getAttribute("src");
    await me.input(t("basics.name")).fill("沈知遥 Zoë");
    await me.button(t("addEntry.work")).click();
    await me.input(t("fields.position")).fill("Harbour Pilot");
    await me.button(t("form.addHighlight")).click();
    await page.keyboard.type("Berthed 300 ships");
    if (isMobile) await me.button(t("editor.preview")).click();
    await expect(me.firstPage()).toBeVisible();
    await expect(me.firstPage()).not.toHaveAttribute("src", blank ?? "");

    const { text } = await me.download("pdf");
    for (const line of ["沈知遥 Zoë", "Harbour Pilot", "Berthed 300 ships"]) expect(text).toContain(line);
    expect(text.toLowerCase()).toContain(t("kinds.work").toLowerCase());
  });

  await test.step("import a file and read its warnings", async () => {
    await me.link(t("editor.back")).click();
    await me.importFile(JSON.stringify(FILE));
    await expect(me.text(t("warnings.photo-not-fetched", { subject: FILE.basics.image }))).toBeVisible();
    await me.button(t("importing.save")).click();
    await expect(me.input(t("basics.name"))).toHaveValue("Noor Halvorsen");
  });

  await test.step("a premium template leads to the plans", async () => {
    await me.button(t("editor.design")).click();
    await page
      .getByRole("radio", { name: t("design.premium") })
      .first()
      .check();
    await me.askFor("pdf");
    await expect(me.heading(t("export.needMembership"))).toBeVisible();
    await me.link(t("common.seePlans")).click();
  });

  await test.step("buy a membership", async () => {
    await me.buyButton(t("products.month")).click();
    await me.pay();
    await expect(me.membership()).toBeVisible();
    // 5 to begin with, 1 spent, 50 bought.
    await expect(me.text(t("common.exportsLeft", { count: 54 }))).toBeVisible();
  });

  await test.step("download in the premium template", async () => {
    await me.link(t("checkout.backToResume")).click();
    await me.input(t("editor.name")).fill("简历 Müller");
    const { name, text } = await me.download("pdf");
    expect(name).toBe("简历 Müller.pdf");
    for (const line of ["Noor Halvorsen", "北辰测绘", "Mapped 40 fjords"]) expect(text).toContain(line);
  });
});
