import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { templatesQuery, useSells } from "../../api/queries";
import type { ResumeDocument } from "../../api/types";
import { useLanguage } from "../../i18n";
import { Thumbnail } from "../../resumes/Thumbnail";
import { Choice } from "../../ui/Choice";
import { Loaded } from "../../ui/states";
import { bind, type Edit, field } from "../form/edit";
import { Layout } from "./Layout";
import { Upgrade } from "./Upgrade";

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
      <Upgrade document={document} edit={edit} />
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
      <Layout document={document} edit={edit} />
    </div>
  );
}

function Templates({ document, edit }: Props) {
  const { t } = useTranslation();
  const language = useLanguage();
  const sells = useSells();
  const query = useQuery(templatesQuery);
  // The gallery does not follow every slider, as each change would lay all the templates out again.
  const [atOpening] = useState(document);
  const chosen = document.design.template;
  return (
    <Loaded query={query}>
      {(templates) => (
        <Choice
          look="gallery"
          legend={t("design.template")}
          hint={sells ? t("design.premiumHint") : undefined}
          options={templates.map(({ id, premium, name, description, version }) => {
            const design = { ...atOpening.design, template: id, template_version: version, fit_pages: null };
            const dressed = { ...atOpening, design };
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
          value={chosen}
          onChange={(template) => {
            // Coming back to the template that it had does not upgrade it.
            const template_version =
              template === atOpening.design.template
                ? atOpening.design.template_version
                : (templates.find(({ id }) => id === template)?.version ?? null);
            field(edit, "design")((old) => ({ ...old, template, template_version }));
          }}
        />
      )}
    </Loaded>
  );
}
