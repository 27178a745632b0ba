import { useTranslation } from "react-i18next";

import type { Design, ResumeDocument } from "../../api/types";
import { Choice } from "../../ui/Choice";
import { Select } from "../../ui/Select";
import { Slider } from "../../ui/Slider";
import { Toggle } from "../../ui/Toggle";
import { bind, type Edit, field } from "../form/edit";

const FONTS: Record<Exclude<Design["font"], "template">, string> = {
  "source-serif": "Source Serif",
  garamond: "EB Garamond",
  "source-sans": "Source Sans",
  "plex-sans": "IBM Plex Sans",
  inter: "Inter",
};
const DATE_FORMATS = ["short", "long", "numeric", "iso", "year"] as const;
export const RESUME_LANGUAGES: Record<ResumeDocument["language"], string> = {
  en: "English",
  zh: "中文",
  ja: "日本語",
  ko: "한국어",
  de: "Deutsch",
  fr: "Français",
  es: "Español",
  ru: "Русский",
  el: "Ελληνικά",
  ar: "العربية",
  he: "עברית",
};

const named = <T extends string>(names: Record<T, string>) =>
  (Object.keys(names) as T[]).map((value) => ({ value, label: names[value] }));

export function Layout({ document, edit }: { document: ResumeDocument; edit: Edit<ResumeDocument> }) {
  const { t } = useTranslation();
  const design = bind(document.design, field(edit, "design"));
  const fit = design("fit_pages");
  const pageCounts = [...new Set([1, 2, 3, fit.value ?? 1])];
  return (
    <>
      <Choice
        look="segments"
        legend={t("studio.fit")}
        hint={t("studio.fitHint")}
        options={[
          { value: "", label: t("studio.fitOff") },
          ...pageCounts.map((count) => ({ value: String(count), label: t("editor.pages", { count }) })),
        ]}
        value={String(fit.value ?? "")}
        onChange={(count) => fit.onChange(count ? Number(count) : null)}
      />
      <div className="stack">
        <Slider label={t("studio.textSize")} min={80} max={125} {...design("text_percent")} />
        <Slider label={t("studio.spacing")} min={60} max={160} {...design("spacing_percent")} />
        <Slider label={t("studio.margins")} min={50} max={150} {...design("margin_percent")} />
      </div>
      <div className="fields">
        <Select
          label={t("studio.font")}
          options={named({ template: t("studio.ownFont"), ...FONTS })}
          {...design("font")}
        />
        <Select
          label={t("studio.dateFormat")}
          options={DATE_FORMATS.map((value) => ({ value, label: t(`studio.dates.${value}`) }))}
          {...design("date_format")}
        />
        <Select
          label={t("design.language")}
          hint={t("design.languageHint")}
          options={named(RESUME_LANGUAGES)}
          {...bind(document, edit)("language")}
        />
        <Select
          label={t("design.paper")}
          options={named({ a4: t("design.a4"), letter: t("design.letter") })}
          {...design("paper")}
        />
      </div>
      <Toggle label={t("studio.reopenable")} hint={t("studio.reopenableHint")} {...design("reopenable")} />
    </>
  );
}
