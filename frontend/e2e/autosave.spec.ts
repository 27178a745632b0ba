import { expect, test } from "./support/fixtures";
import type { Visitor } from "./support/Visitor";

const headline = (me: Visitor) => me.input(me.t("basics.headline"));

/** Checks the server's copy, which is all there is once the save is confirmed and no draft is left. */
async function expectStored(me: Visitor, text: string) {
  await me.saved();
  expect(
    await me.page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("draft"))),
  ).toEqual([]);
  await me.page.reload();
  await expect(headline(me)).toHaveValue(text);
}

/** Two tabs write different headlines. Returns the tab that saved second. */
async function clash(first: Visitor) {
  const second = await first.openTab();
  await expect(headline(second)).toBeVisible();
  await headline(first).fill("From the first tab");
  await first.saved();
  await headline(second).fill("From the second tab");
  await expect(second.text(second.t("save.clash"))).toBeVisible();
  return second;
}

test.beforeEach(async ({ user }) => {
  await user.begin("blank");
});

test("writing goes on after the sign-in expires, and is saved after the next", async ({ user: me, page }) => {
  await me.loseSignIn();
  await headline(me).fill("Typed late");
  await expect(me.text(me.t("save.expired"))).toBeVisible();
  await page.keyboard.type(", and later");
  await me.button(me.t("save.signInAgain")).click();
  await me.signIn();
  await expectStored(me, "Typed late, and later");
});

test("a line typed after the sign-in expired survives a reload", async ({ user: me, page }) => {
  await me.loseSignIn();
  await headline(me).pressSequentially("Typed late");
  await expect(me.text(me.t("save.expired"))).toBeVisible();
  const warned = page.waitForEvent("dialog").then((dialog) => dialog.accept());
  await page.reload();
  await warned;
  await me.signIn();
  await expectStored(me, "Typed late");
});

test("a line typed offline is saved when the network returns", async ({ user: me, context }) => {
  await context.setOffline(true);
  await headline(me).fill("In a tunnel");
  await expect(me.text(me.t("save.retrying"))).toBeVisible();
  await context.setOffline(false);
  await expectStored(me, "In a tunnel");
});

test("a save whose reply was lost does not clash with the next", async ({ user: me, page }) => {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await me.loseNextReply("PUT", "**/api/v1/resumes/*");
  await headline(me).fill("First");
  await page.clock.runFor(1000);
  // The clock stands still, so the retry cannot come before the next edit.
  await expect(me.text(me.t("save.retrying"))).toBeVisible();
  await headline(me).fill("First, then second");
  await page.clock.resume();
  await expectStored(me, "First, then second");
});

test("two tabs: keeping this one overwrites the other", async ({ user }) => {
  const me = await clash(user);
  await me.button(me.t("save.keepMine")).click();
  await expectStored(me, "From the second tab");
});

test("two tabs: keeping the other loads it", async ({ user }) => {
  const me = await clash(user);
  await me.button(me.t("save.keepTheirs")).click();
  await expect(headline(me)).toHaveValue("From the first tab");
  await expectStored(me, "From the first tab");
});

test("two tabs: keeping both makes a copy", async ({ user }) => {
  const me = await clash(user);
  await me.button(me.t("save.keepBoth")).click();
  await expect(me.page).not.toHaveURL(user.page.url());
  await expectStored(me, "From the second tab");
  await expectStored(user, "From the first tab");
});

test("two tabs: a save in one leaves the other's draft alone", async ({ user }) => {
  const me = await clash(user);
  await headline(user).fill("The first tab again");
  await user.saved();
  // Checked before the reload, which would write the draft again as a crash would not.
  expect(await user.page.evaluate(() => JSON.stringify(localStorage))).toContain("From the second tab");
  me.page.on("dialog", (dialog) => void dialog.accept());
  await me.page.reload();
  await expect(me.text(me.t("save.clash"))).toBeVisible();
  await expect(headline(me)).toHaveValue("From the second tab");
});

test("a resume deleted in another tab can be saved as a new one", async ({ user: me }) => {
  const { t } = me;
  const other = await me.openTab();
  await other.link(t("editor.back")).click();
  await other.button(t("resumes.deleteNamed", { name: t("resumes.untitled") })).click();
  await other.button(t("resumes.delete")).click();
  await expect(other.heading(t("resumes.empty"))).toBeVisible();
  await headline(me).fill("Still wanted");
  const deleted = me.page.url();
  await me.button(t("save.saveAsNew")).click();
  await expect(me.page).not.toHaveURL(deleted);
  await expectStored(me, "Still wanted");
});

test("text past a limit is refused with the cause, and saved once shortened", async ({ user: me }) => {
  await headline(me).fill("long ".repeat(101));
  await expect(me.page.getByRole("alert").filter({ hasText: me.t("save.keptLocally") })).toContainText("500");
  await headline(me).fill("Short");
  await expectStored(me, "Short");
});

test("leaving straight after typing saves, and the list shows it", async ({ user: me, page }) => {
  const listed = page.waitForResponse("**/api/v1/resumes");
  await page.route("**/api/v1/resumes/*", async (route) => {
    if (route.request().method() === "PUT") await listed;
    await route.fallback();
  });
  await me.input(me.t("editor.name")).fill("Named in haste");
  await me.link(me.t("editor.back")).click();
  await expect(page.getByRole("link", { name: "Named in haste" })).toBeVisible();
});
