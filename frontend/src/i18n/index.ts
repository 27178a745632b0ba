import i18next from "i18next";
import { initReactI18next, useTranslation } from "react-i18next";

import type { en as consoleWording } from "../console/i18n/en";
import { storage } from "../storage";
import type { en as tourWording } from "../tour/en";
import { en } from "./en";
import { zh } from "./zh";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en & { console: typeof consoleWording; tour: typeof tourWording } };
  }
}

export const LANGUAGE_NAMES = { en: "English", zh: "中文" };
export type Language = keyof typeof LANGUAGE_NAMES;

const KEY = "vitae.language";
const nearest = (tag: unknown): Language => (String(tag).startsWith("zh") ? "zh" : "en");

// The page's language chooses the shapes of Han characters, and a screen reader's voice.
i18next.on("languageChanged", (language) => {
  document.documentElement.lang = language === "zh" ? "zh-CN" : language;
});

void i18next.use(initReactI18next).init({
  lng: nearest(storage.read(KEY) ?? navigator.language),
  resources: { en: { translation: en }, zh: { translation: zh } },
  // React escapes text, and `skipOnVariables` (the default) keeps a user's `{{` or `$t(` as typed.
  interpolation: { escapeValue: false },
});

export function chooseLanguage(language: Language) {
  storage.write(KEY, language);
  void i18next.changeLanguage(language);
}

export const useLanguage = () => nearest(useTranslation().i18n.language);
