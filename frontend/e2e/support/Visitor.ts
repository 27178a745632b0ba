import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { readFile } from "node:fs/promises";

import { expect, type Page } from "@playwright/test";
import type { TFunction } from "i18next";

export const newPhone = () => `137 ${randomInt(1000, 9999)} ${randomInt(1000, 9999)}`;

/** A person at one tab, who finds things by the words on the screen, in their own language. */
export class Visitor {
  readonly password = "four quiet paper lanterns";

  constructor(
    readonly page: Page,
    readonly t: TFunction,
    readonly phone = newPhone(),
  ) {}

  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  link = (name: string) => this.page.getByRole("link", { name, exact: true });
  heading = (name: string) => this.page.getByRole("heading", { name, exact: true });
  input = (name: string) => this.page.getByRole("textbox", { name, exact: true });
  text = (text: string) => this.page.getByText(text);
  firstPage = () => this.page.getByAltText(this.t("editor.page", { number: 1 }));
  membership = () => this.page.getByRole("definition").getByText(this.t("account.memberUntil", { date: "" }));

  async signUp() {
    await this.input(this.t("auth.phone")).fill(this.phone);
    await this.button(this.t("auth.sendCode")).click();
    await this.button(this.t("sandbox.useCode")).click();
    await this.input(this.t("auth.password")).fill(this.password);
    await this.button(this.t("auth.signUp")).click();
    await expect(this.link(this.t("nav.account"))).toBeVisible();
  }

  async signIn(password = this.password) {
    await this.input(this.t("auth.phone")).fill(this.phone);
    await this.input(this.t("auth.password")).fill(password);
    await this.button(this.t("auth.signIn")).click();
  }

  async signOut() {
    await this.link(this.t("nav.account")).click();
    await this.button(this.t("auth.signOut")).click();
    await expect(this.heading(this.t("auth.signInTitle"))).toBeVisible();
  }

  /** Ends the sign-in at the server, as another device can. The page is not told. */
  async loseSignIn() {
    await expect(await this.page.request.post("/api/v1/auth/logout")).toBeOK();
  }

  stored = () => this.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));

  /** The next matching request takes effect on the server, but its answer never arrives. */
  async loseNextReply(method: string, url: string) {
    let lost = false;
    await this.page.route(url, async (route) => {
      if (lost || route.request().method() !== method) return route.fallback();
      lost = true;
      await route.fetch();
      await route.abort();
    });
  }

  async begin(way: "blank" | "example") {
    await this.page.getByRole("button", { name: this.t(`resumes.${way}`) }).click();
    await expect(this.input(this.t("basics.name"))).toBeVisible();
  }

  async importFile(content: string) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.page.getByRole("button", { name: this.t("resumes.import") }).click();
    await (
      await chooser
    ).setFiles({ name: "resume.json", mimeType: "application/json", buffer: Buffer.from(content) });
  }

  async saved() {
    await expect(this.page.getByText(this.t("save.saved"), { exact: true })).toBeVisible();
  }

  async openTab() {
    const page = await this.page.context().newPage();
    await page.goto(this.page.url());
    return new Visitor(page, this.t, this.phone);
  }

  buyButton = (name: string) => this.button(this.t("pricing.buyNamed", { name }));

  /** By WeChat Pay: its code on a desktop, and its own page on a phone. */
  async pay() {
    const link = this.button(this.t("checkout.wechat_h5.go"));
    const scan = this.button(this.t("sandbox.pay"));
    await expect(link.or(scan)).toBeVisible();
    const leaves = await link.isVisible();
    await link.or(scan).click();
    if (leaves) await this.page.getByRole("button", { name: /^(Pay|支付)$/ }).click();
    await expect(this.heading(this.t("orders.status.paid"))).toBeVisible();
  }

  async askFor(format: "pdf" | "docx" | "markdown" | "json-resume") {
    await this.button(this.t("export.menu")).click();
    await this.page.getByRole("button", { name: this.t(`export.${format}Hint`) }).click();
  }

  async download(format: "pdf" | "docx" | "markdown" | "json-resume") {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.askFor(format)]);
    const path = await download.path();
    const text =
      format === "pdf"
        ? execFileSync("pdftotext", [path, "-"], { encoding: "utf8" })
        : await readFile(path, "utf8");
    return { name: download.suggestedFilename(), text };
  }
}
