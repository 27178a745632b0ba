import type { TFunction } from "i18next";

type Names = [RegExp, string][];

// The first match wins: most browsers also claim to be Chrome and Safari, and Android to be Linux.
const BROWSERS: Names = [
  [/MicroMessenger/, "WeChat"],
  [/Edg(e|A|iOS)?\//, "Edge"],
  [/OPR\//, "Opera"],
  [/SamsungBrowser/, "Samsung Internet"],
  [/HuaweiBrowser/, "Huawei Browser"],
  [/QQBrowser/, "QQ Browser"],
  [/UCBrowser/, "UC Browser"],
  [/Firefox|FxiOS/, "Firefox"],
  [/Chrome|CriOS/, "Chrome"],
  [/Safari/, "Safari"],
];
const SYSTEMS: Names = [
  [/iPhone/, "iPhone"],
  [/iPad/, "iPad"],
  [/Harmony/, "HarmonyOS"],
  [/Android/, "Android"],
  [/Windows/, "Windows"],
  [/CrOS/, "ChromeOS"],
  [/Macintosh/, "macOS"],
  [/Linux/, "Linux"],
];

/** Such as "Safari on iPhone". A program that is no browser goes by its first word, such as "curl". */
export function deviceName(t: TFunction, userAgent: string): string {
  const [browser, system] = [BROWSERS, SYSTEMS].map(
    (names) => names.find(([pattern]) => pattern.test(userAgent))?.[1],
  );
  if (browser && system) return t("devices.name", { browser, system });
  return browser ?? system ?? /^(?!Mozilla)[\w.-]{1,40}/.exec(userAgent)?.[0] ?? t("devices.unknown");
}
