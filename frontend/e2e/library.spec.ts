import { execFileSync } from "node:child_process";

import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";
import type { Visitor } from "./support/Visitor";

const headline = (me: Visitor) => me.input(me.t("basics.headline"));
const name = (me: Visitor) => me.input(me.t("basics.name"));

async function choose(
  me: Visitor,
  hint: "sharing.hint" | "copies.tailorHint" | "copies.translateHint" | "history.hint",
) {
  await me.button(me.t("library.menu")).press("Enter");
  await me.page.getByRole("button", { name: me.t(hint) }).press("Enter");
}

test.beforeEach(async ({ user: me }) => {
  await me.begin("blank");
  await name(me).fill("Mina Hlot");
  await headline(me).fill("Cook for large crowds");
});

test("a tailored copy follows its main resume, and marks a line whose original changed", async ({
  user: me,
  page,
}) => {
  await me.saved();
  const main = await me.openTab();
  await page.bringToFront();
  await choose(me, "copies.tailorHint");
  await me.input(me.t("copies.name")).fill("Hotel");
  await page.keyboard.press("Enter");
  await expect(me.button(me.t("copies.differences"))).toBeVisible();
  await headline(me).fill("Hotel chef");
  await me.saved();

  await name(main).fill("Mina Holt");
  await headline(main).fill("Cook for hungry crowds");
  await main.saved();
  await main.page.close();
  // A headless browser gives every tab the focus all the time.
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await expect(name(me)).toHaveValue("Mina Holt");
  await expect(headline(me)).toHaveValue("Hotel chef");
  await inspect(me, "copy", me.text(me.t("copies.outdated", { count: 1 })));

  await me.button(me.t("copies.differences")).click();
  await inspect(me, "differences", page.locator("ins", { hasText: "hungry" }));
  await me.button(me.t("copies.revert")).click();
  await expect(me.text(me.t("copies.same"))).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(headline(me)).toHaveValue("Cook for hungry crowds");

  await me.button(me.t("library.menu")).click();
  await inspect(me, "menu", me.text(me.t("history.hint")));
  await page.keyboard.press("Escape");
  await choose(me, "copies.translateHint");
  await inspect(me, "translate", me.button(me.t("copies.make")));
  await me.button(me.t("copies.make")).click();
  await expect(me.input(me.t("editor.name"))).toHaveValue(/^Hotel · /);
  await me.button(me.t("copies.differences")).click();
  await expect(me.text(me.t("copies.untranslated", { count: 1 }))).toBeVisible();
});

test("a visitor opens a link with its password, sees no phone, and loses it when revoked", async ({
  user: me,
  elsewhere,
}) => {
  await me.input(me.t("basics.phone")).fill("+1 503 555 0142");
  await me.input(me.t("basics.email")).fill("mina@example.com");
  expect((await me.download("pdf")).text).toContain("0142");
  await choose(me, "sharing.hint");
  await me.page.getByRole("checkbox", { name: me.t("sharing.details.phone") }).check();
  await me.input(me.t("sharing.password")).fill("open sesame");
  await me.button(me.t("sharing.make")).click();
  await inspect(me, "links", me.button(me.t("sharing.revoke")));

  const guest = await elsewhere();
  const { page } = guest;
  await page.goto(await me.input(me.t("sharing.link")).inputValue());
  await guest.input(me.t("auth.password")).fill("a wrong guess");
  await page.keyboard.press("Enter");
  await inspect(guest, "locked", guest.text(me.t("problems.wrong-link-password")));
  await guest.input(me.t("auth.password")).fill("open sesame");
  await page.keyboard.press("Enter");
  await inspect(guest, "shared", guest.heading("Mina Hlot"));
  await guest.button(me.t("shared.showText")).click();
  await inspect(guest, "shared-text", guest.link("mina@example.com"));
  expect(await page.content()).not.toContain("555 0142");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    guest.button(me.t("shared.download")).click(),
  ]);
  const printed = execFileSync("pdftotext", [await download.path(), "-"], { encoding: "utf8" });
  expect(printed).toContain("mina@example.com");
  expect(printed).not.toContain("0142");

  await me.button(me.t("sharing.revoke")).click();
  await expect(me.button(me.t("sharing.revoke"))).toBeHidden();
  await page.reload();
  await expect(guest.heading(me.t("shared.gone"))).toBeVisible();
});

test("a named version is compared and restored, and the restore undone", async ({ user: me, page }) => {
  const version = (title: string) => page.getByRole("dialog").getByRole("button", { name: title });
  await choose(me, "history.hint");
  await me.input(me.t("history.name")).fill("Sent in March");
  await page.keyboard.press("Enter");
  await inspect(me, "history", version("Sent in March"));
  await page.keyboard.press("Escape");
  await headline(me).fill("Cook for small crowds");

  for (const [title, since, restored] of [
    ["Sent in March", "small", "Cook for large crowds"],
    [me.t("history.restore"), "large", "Cook for small crowds"],
  ] as const) {
    await choose(me, "history.hint");
    await version(title).click();
    await inspect(me, `version-${since}`, page.locator("ins", { hasText: since }));
    await me.button(me.t("history.doRestore")).click();
    await expect(me.text(me.t("history.restored"))).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(headline(me)).toHaveValue(restored);
  }
  await page.reload();
  await expect(headline(me)).toHaveValue("Cook for small crowds");
});
