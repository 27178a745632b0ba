import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

import postgres from "postgres";

import { expect, test as base } from "./fixtures";
import type { Visitor } from "./Visitor";

function setting(name: "VITAE_BINARY" | "VITAE_DATA_DIR"): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name} to that of the server under test.`);
  return value;
}

export const vitae = (...words: string[]) =>
  spawnSync(setting("VITAE_BINARY"), [...words, "--data-dir", setting("VITAE_DATA_DIR")], {
    encoding: "utf8",
  });

export const test = base.extend<{ operator: Visitor; buyer: Visitor }>({
  /** At the console's first page. */
  operator: async ({ user: me }, use) => {
    const { status, stderr } = vitae("operator", "grant", me.phone);
    expect(status, stderr).toBe(0);
    await me.signOut();
    await me.signIn();
    await me.link(me.t("nav.console")).click();
    await expect(me.heading(me.t("console.overview.title"))).toBeVisible();
    await use(me);
  },

  /** Someone else, in a browser of their own. */
  buyer: async ({ elsewhere }, use) => {
    const buyer = await elsewhere();
    await buyer.page.goto("/sign-up");
    await buyer.signUp();
    await use(buyer);
  },
});

export const section = (me: Visitor, name: string) =>
  me.page
    .getByRole("navigation", { name: me.t("nav.console") })
    .getByRole("link", { name })
    .click();

export const rowOf = (me: Visitor, table: string, text: string) =>
  me.page.getByRole("table", { name: table }).getByRole("row").filter({ hasText: text });

/** Answers the open dialog from the keyboard, and waits for it to close. */
export async function giveReason(me: Visitor, reason: string) {
  await me.input(me.t("console.reason.label")).fill(reason);
  await me.page.keyboard.press("Enter");
  await expect(me.page.getByRole("dialog")).toBeHidden();
}

export async function chooseFile(me: Visitor, button: string, name: string, content: string | Buffer) {
  const [chooser] = await Promise.all([me.page.waitForEvent("filechooser"), me.button(button).click()]);
  await chooser.setFiles({ name, mimeType: "text/csv", buffer: Buffer.from(content) });
}

/** Breaks a service's data, as nothing in the product can. Waits until there is one row to change. */
export async function corrupt(service: string, statement: string, value: string) {
  const run = readFileSync(`${setting("VITAE_DATA_DIR")}/run.json`, "utf8");
  const url = (JSON.parse(run) as { databases: Record<string, string> }).databases[service];
  if (!url) throw new Error(`The server has no ${service} database.`);
  const sql = postgres(url, { max: 1 });
  try {
    await expect.poll(async () => (await sql.unsafe(statement, [value])).count).toBe(1);
  } finally {
    await sql.end();
  }
}
