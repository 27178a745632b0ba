import { test as base, expect } from "@playwright/test";
import { createInstance } from "i18next";

import { en as consoleEn } from "../../src/console/i18n/en";
import { zh as consoleZh } from "../../src/console/i18n/zh";
import { en } from "../../src/i18n/en";
import { zh } from "../../src/i18n/zh";
import { Visitor } from "./Visitor";

export { expect };

export const test = base.extend<{ visitor: Visitor; user: Visitor }>({
  /** Someone with no account. Any test fails on a script error or a request to another origin. */
  visitor: async ({ page, context, locale, baseURL }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    context.on("request", (request) => {
      const { protocol, origin } = new URL(request.url());
      if (protocol.startsWith("http") && origin !== new URL(baseURL ?? "").origin) faults.push(request.url());
    });
    const t = await createInstance().init({
      lng: locale?.slice(0, 2),
      resources: {
        en: { translation: { ...en, console: consoleEn } },
        zh: { translation: { ...zh, console: consoleZh } },
      },
      interpolation: { escapeValue: false },
    });
    await use(new Visitor(page, t));
    expect(faults).toEqual([]);
  },

  /** Someone who has just signed up. */
  user: async ({ visitor }, use) => {
    await visitor.page.goto("/sign-up");
    await visitor.signUp();
    await use(visitor);
  },
});
