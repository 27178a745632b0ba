import { expectSignedIn, expectSignedOut, leaveUnsaved, openAccount } from "./support/account";
import { expect, test } from "./support/fixtures";
import type { Visitor } from "./support/Visitor";

const REFRESH = "**/api/v1/auth/refresh";

function countRefreshes({ page }: Visitor) {
  const seen = { count: 0 };
  page.on("request", (request) => {
    if (request.url().endsWith("/auth/refresh")) seen.count++;
  });
  return seen;
}

const expectResumes = (me: Visitor) => expect(me.heading(me.t("resumes.empty"))).toBeVisible();

test("a visitor makes no refresh call", async ({ visitor: me, page }) => {
  const refreshes = countRefreshes(me);
  await page.goto("/pricing");
  await expect(me.buyButton(me.t("products.year"))).toBeVisible();
  await page.goto("/resumes");
  await expectSignedOut(me);
  expect(refreshes.count).toBe(0);
});

test("a sign-in outlasts a reload, with no token where a script could find it", async ({
  user: me,
  page,
}) => {
  await expectResumes(me);
  const refreshes = countRefreshes(me);
  const listing = page.waitForRequest("**/api/v1/resumes");
  await page.reload();
  await expectResumes(me);
  expect(refreshes.count).toBe(1);
  const token = (await listing).headers().authorization?.replace("Bearer ", "");
  expect(await me.stored()).not.toContain(token);
  expect(await page.evaluate(() => document.cookie)).toBe("");
});

test("a public page does not wait for the sign-in to be restored", async ({ user: me, page }) => {
  await page.route(REFRESH, () => undefined);
  await page.goto("/pricing");
  await expect(me.buyButton(me.t("products.year"))).toBeVisible({ timeout: 10_000 });
});

test("the token is renewed before it expires", async ({ user: me, page }) => {
  await page.clock.install();
  await page.reload();
  await expectResumes(me);
  const renewal = page.waitForResponse(REFRESH);
  await page.clock.fastForward("14:00");
  expect((await renewal).status()).toBe(200);
});

test("a save whose token is refused is repeated with a new one", async ({ user: me, page }) => {
  await me.begin("blank");
  const refreshes = countRefreshes(me);
  let refused: string | undefined;
  await page.route("**/api/v1/resumes/*", (route) => {
    const headers = route.request().headers();
    if (refused || route.request().method() !== "PUT") return route.fallback();
    refused = headers.authorization;
    return route.continue({ headers: { ...headers, authorization: "Bearer expired" } });
  });
  await me.input(me.t("basics.headline")).fill("Sent twice");
  await me.saved();
  expect(refreshes.count).toBe(1);
  await page.reload();
  await expect(me.input(me.t("basics.headline"))).toHaveValue("Sent twice");
});

for (const locks of [true, false]) {
  test(`tabs that refresh together stay signed in, ${locks ? "with" : "without"} Web Locks`, async ({
    user: me,
    context,
  }) => {
    if (!locks) await context.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "locks"));
    const tabs = [me, await me.openTab()];
    for (let round = 0; round < 4; round++) {
      await Promise.all(tabs.map(expectResumes));
      await Promise.all(tabs.map(({ page }) => page.reload()));
    }
    await Promise.all(tabs.map(expectResumes));
  });
}

test("a network failure signs nobody out", async ({ user: me, page }) => {
  await page.route(REFRESH, (route) => route.abort());
  await page.reload();
  await expect(me.text(me.t("problems.offline")).first()).toBeVisible();
  await expectSignedIn(me);
  await page.unroute(REFRESH);
  await me.button(me.t("common.retry")).first().click();
  await expectResumes(me);
});

test("a refresh whose reply was lost is tried again", async ({ user: me, page, context }) => {
  await expectResumes(me);
  const before = await context.cookies();
  await page.route(
    REFRESH,
    async (route) => {
      await route.fetch();
      await context.addCookies(before);
      await route.abort();
    },
    { times: 1 },
  );
  await page.reload();
  await expectResumes(me);
  await page.reload();
  await expectResumes(me);
});

test("signing out and in reaches the other tabs", async ({ user: me }) => {
  const other = await me.openTab();
  await expectResumes(other);
  await me.signOut();
  await expectSignedOut(other);
  await me.signIn();
  await expectResumes(other);
});

test("a sign-out that did not reach the server says so", async ({ user: me, context }) => {
  await openAccount(me);
  await expect(me.text(me.t("devices.current"))).toBeVisible();
  await context.setOffline(true);
  await me.button(me.t("auth.signOut")).click();
  await expect(me.heading(me.t("signOut.failed"))).toBeVisible();
  await context.setOffline(false);
  await me.page
    .getByRole("dialog")
    .getByRole("button", { name: me.t("common.retry") })
    .click();
  await expectSignedOut(me);
});

test("signing out offers to save unsaved edits first", async ({ user: me, page }) => {
  await leaveUnsaved(me, "Half done");
  await page.unrouteAll();
  await me.button(me.t("auth.signOut")).click();
  await me.link("Half done").click();
  await me.saved();
  await me.link(me.t("editor.back")).click();
  await expect(page.getByRole("link", { name: "Half done" })).toBeVisible();
  await me.signOut();
});

test("signing out leaves no draft behind, even of an editor in another tab", async ({
  user: me,
  context,
}) => {
  const writer = await me.openTab();
  await writer.begin("blank");
  await context.route("**/api/v1/resumes/*", (route) => route.abort());
  await writer.input(me.t("editor.name")).fill("Private");
  await expect(writer.text(me.t("save.retrying"))).toBeVisible();
  await openAccount(me);
  await me.button(me.t("auth.signOut")).click();
  await me.button(me.t("signOut.discard")).click();
  await expectSignedOut(me);
  await expectSignedOut(writer);
  expect(await writer.stored()).not.toContain("vitae.");
});
