import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";

const RENDERCV = `cv:
  name: Noor Halvorsen
  headline: Cartographer
  email: noor@example.com
  sections:
    experience:
      - company: Nordlys Survey
        position: Survey Lead
        start_date: 2019-04
        highlights: [Mapped **40 fjords** by boat and drone]
        vessel: <b>Tern</b>
      - { company: 北辰测绘, position: Surveyor, date: Summer 2018 }
    field_courses:
      - bullet: Glacier travel
      - bullet: Sea rescue
`;

test("a file is shown before it is saved, and can be cancelled", async ({ user: me, page }) => {
  const { t } = me;
  const dialog = page.getByRole("dialog", { name: t("importing.title") });
  await me.importFile(RENDERCV);
  await inspect(me, "import", dialog.getByAltText(t("importing.preview")));
  await expect(dialog.getByRole("term")).toHaveText([
    t("importing.format"),
    t("importing.name"),
    t("kinds.work"),
    "Field Courses",
  ]);
  await expect(dialog.getByRole("definition")).toHaveText(["RenderCV", "Noor Halvorsen", "2", "2"]);
  await expect(dialog).toContainText(t("warnings.date-as-typed", { subject: "Summer 2018" }));
  await expect(dialog).toContainText("vessel: <b>Tern</b>");

  await me.button(t("common.cancel")).click();
  await expect(dialog).toBeHidden();
  await page.reload();
  await expect(me.heading(t("resumes.empty"))).toBeVisible();

  await me.importFile(RENDERCV);
  await me.button(t("importing.save")).click();
  await expect(me.input(t("basics.name"))).toHaveValue("Noor Halvorsen");
  await me.link(t("editor.back")).click();
  await expect(page.getByRole("link", { name: "Noor Halvorsen" })).toHaveCount(1);
});
