import { Languages } from "lucide-react";
import { useTranslation } from "react-i18next";

import { chooseLanguage, LANGUAGE_NAMES, useLanguage } from "../i18n";

export function LanguageSwitch() {
  const { t } = useTranslation();
  const other = useLanguage() === "en" ? "zh" : "en";
  return (
    <button
      type="button"
      className="button quiet language-switch"
      title={t("nav.language")}
      onClick={() => chooseLanguage(other)}
    >
      <Languages /> <span lang={other}>{LANGUAGE_NAMES[other]}</span>
    </button>
  );
}
