import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { templatesQuery, useSells } from "../api/queries";
import type { ResumeDocument } from "../api/types";
import { LANGUAGE_NAMES, useLanguage } from "../i18n";
import { Thumbnail } from "../resumes/Thumbnail";
import { Choice } from "../ui/Choice";
import { Loaded } from "../ui/states";
import { bind, type Edit, field } from "./form/edit";

/** Each is dark enough to read as text on white paper. */
const ACCENTS = [
  ["navy", "#1f4e79"],
  ["pine", "#1d5c4d"],
  ["wine", "#8a2b3d"],
  ["rust", "#9c4a1a"],
  ["plum", "#5b3a80"],
  ["ink", "#26292e"],
] as const;

interface Props {
  document: ResumeDocument;
  edit: Edit<ResumeDocument>;
}

export function DesignPanel({ document, edit }: Props) {
  const { t } = useTranslation();
  const design = bind(document.design, field(edit, "design"));
  const accent = design("accent");
  return (
    <div className="design">
      <Templates document={document} edit={edit} />
      <Choice
        look="swatches"
        legend={t("design.accent")}
        options={ACCENTS.map(([name, value]) => ({
          value,
          label: (
            <span style={{ background: value }}>
              <span className="visually-hidden">{t(`design.colours.${name}`)}</span>
            </span>
          ),
        }))}
        {...accent}
      >
        <input
          type="color"
          aria-label={t("design.ownColour")}
          title={t("design.ownColour")}
          value={accent.value}
          onChange={({ target }) => accent.onChange(target.value)}
        />
      </Choice>
      <Choice
        look="segments"
        legend={t("design.language")}
        hint={t("design.languageHint")}
        options={(["en", "zh"] as const).map((value) => ({ value, label: LANGUAGE_NAMES[value] }))}
        {...bind(document, edit)("language")}
      />
      <Choice
        look="segments"
        legend={t("design.paper")}
        options={(["a4", "letter"] as const).map((value) => ({ value, label: t(`design.${value}`) }))}
        {...design("paper")}
      />
    </div>
  );
}

function Templates({ document, edit }: Props) {
  const { t } = useTranslation();
  const language = useLanguage();
  const sells = useSells();
  const query = useQuery(templatesQuery);
  return (
    <Loaded query={query}>
      {(templates) => (
        <Choice
          look="gallery"
          legend={t("design.template")}
          hint={sells ? t("design.premiumHint") : undefined}
          options={templates.map(({ id, premium, name, description }) => {
            const dressed = { ...document, design: { ...document.design, template: id } };
            const label = (
              <>
                <Thumbnail revision={dressed} document={() => dressed} />
                <strong>
                  {name[language]}{" "}
                  {premium && sells && <span className="badge pending">{t("design.premium")}</span>}
                </strong>
                <small>{description[language]}</small>
              </>
            );
            return { value: id, label };
          })}
          {...bind(document.design, field(edit, "design"))("template")}
        />
      )}
    </Loaded>
  );
}
