import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const chromium =
  process.env.CHROMIUM ??
  execSync("command -v chromium || command -v chromium-browser", { encoding: "utf8" }).trim();

const desktop = { viewport: { width: 1440, height: 900 } };
const phone = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
const everywhere = /(importing|journey|pages)\.spec\.ts/;

export default defineConfig({
  testDir: "e2e",
  // Generous, because a small machine also runs the servers, in an unoptimised build.
  timeout: 240_000,
  expect: { timeout: 45_000 },
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  use: {
    baseURL: process.env.BASE_URL ?? "http://127.0.0.1:8080",
    actionTimeout: 45_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromium, args: ["--disable-background-networking"] },
  },
  projects: [
    { name: "desktop-en", use: { ...desktop, locale: "en-US" } },
    { name: "desktop-zh", use: { ...desktop, locale: "zh-CN" }, testMatch: everywhere },
    { name: "phone-en", use: { ...phone, locale: "en-US" }, testMatch: everywhere },
    { name: "phone-zh", use: { ...phone, locale: "zh-CN" }, testMatch: everywhere },
  ],
});
