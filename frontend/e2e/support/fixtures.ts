import { test as base, type BrowserContext, type BrowserContextOptions, expect } from "@playwright/test";
import { createInstance } from "i18next";

import { en as consoleEn } from "../../src/console/i18n/en";
import { zh as consoleZh } from "../../src/console/i18n/zh";
import { en } from "../../src/i18n/en";
import { zh } from "../../src/i18n/zh";
import { en as tourEn } from "../../src/tour/en";
import { zh as tourZh } from "../../src/tour/zh";
import { Visitor } from "./Visitor";

export { expect };

interface Fixtures {
  watch: (context: BrowserContext) => Promise<void>;
  visitor: Visitor;
  user: Visitor;
  elsewhere: (options?: BrowserContextOptions & { phone?: string }) => Promise<Visitor>;
}

export const test = base.extend<Fixtures>({
  /** Fails the test on a script error, a breach of the content security policy, or a call to another origin. */
  watch: async ({ baseURL }, use) => {
    const faults: string[] = [];
    await use(async (context) => {
      context.on("weberror", (error) => faults.push(error.error().message));
      context.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) faults.push(message.text());
      });
      context.on("request", (request) => {
        const { protocol, origin } = new URL(request.url());
        if (protocol.startsWith("http") && origin !== new URL(baseURL ?? "").origin)
          faults.push(request.url());
      });
      // The browser's own message is worded as it likes, and is not always passed on.
      await context.addInitScript(() => {
        addEventListener("securitypolicyviolation", ({ effectiveDirective, documentURI, sourceFile }) => {
          console.error(`Content Security Policy: ${effectiveDirective} at ${documentURI}, by ${sourceFile}`);
        });
      });
    });
    expect(faults).toEqual([]);
  },

  /** Someone with no account. */
  visitor: async ({ page, context, locale, watch }, use) => {
    await watch(context);
    const t = await createInstance().init({
      lng: locale?.slice(0, 2),
      resources: {
        en: { translation: { ...en, console: consoleEn, tour: tourEn } },
        zh: { translation: { ...zh, console: consoleZh, tour: tourZh } },
      },
      interpolation: { escapeValue: false },
    });
    await use(new Visitor(page, t));
  },

  /** Someone who has just signed up. */
  user: async ({ visitor }, use) => {
    await visitor.page.goto("/sign-up");
    await visitor.signUp();
    await use(visitor);
  },

  /** Opens another browser: a stranger's, or with `phone` that person's other device. */
  elsewhere: async ({ browser, visitor, watch }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async ({ phone, ...options } = {}) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      await watch(context);
      return new Visitor(await context.newPage(), visitor.t, phone);
    });
    for (const context of contexts) await context.close();
  },
});
