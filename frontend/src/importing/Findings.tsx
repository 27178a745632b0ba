import { useTranslation } from "react-i18next";

import type { Item, Section, Warning } from "../api/types";
import { Warnings } from "../resumes/Warnings";
import type { Reading } from "./requests";

/** These quote only the start of text that is shown whole further down. */
const SHOWN_WHOLE: Warning["code"][] = ["unplaced-text", "kept-in-notes"];

export function Findings({ reading, layoutWarnings }: { reading: Reading; layoutWarnings: Warning[] }) {
  const { t } = useTranslation();
  const { fileName, format, document } = reading;
  const { basics, sections, notes } = document;
  const all = [...reading.warnings, ...layoutWarnings];
  const distinct = new Map(all.map((warning) => [warning.message, warning]));
  const warnings = [...distinct.values()].filter(({ code }) => !SHOWN_WHOLE.includes(code));
  const unplaced = all.some(({ code }) => code === "unplaced-text") ? sections.at(-1)?.items[0]?.summary : [];
  const hasSummary = basics.summary.length + basics.bullets.length > 0;

  return (
    <div className="stack">
      <p className="remark">{t("importing.unsaved", { file: fileName })}</p>
      <dl>
        <Row name={t("importing.format")} value={t(`importing.formats.${format}`)} />
        <Row name={t("importing.name")} value={basics.name || t("importing.noName")} />
      </dl>
      <section>
        <h3>{t("importing.sections")}</h3>
        {hasSummary || sections.length > 0 ? (
          <dl>
            {hasSummary && <Row name={t("importing.summary")} value="1" />}
            {sections.map((section) => (
              <SectionRow key={section.id} section={section} />
            ))}
          </dl>
        ) : (
          <p className="remark">{t("importing.noSections")}</p>
        )}
      </section>
      {(format === "pdf" || format === "docx") && <p className="remark">{t("importing.guessed")}</p>}
      {warnings.length > 0 && (
        <section>
          <h3>{t("importing.warnings")}</h3>
          <Warnings warnings={warnings} />
        </section>
      )}
      <Kept place="unplaced" text={unplaced?.map((span) => span.text).join("")} />
      <Kept place="notes" text={notes} />
    </div>
  );
}

function Row({ name, value }: { name: string; value: string }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{value}</dd>
    </div>
  );
}

/** An item that is only a list, as of skills or talks, counts for each of its members. */
function countOf(items: Item[]) {
  const members = ({ title, organization, bullets, keywords }: Item) =>
    title || organization ? 1 : Math.max(bullets.length + keywords.length, 1);
  return items.reduce((sum, item) => sum + members(item), 0);
}

function SectionRow({ section: { title, kind, items, hidden } }: { section: Section }) {
  const { t } = useTranslation();
  const count = countOf(items.filter((item) => hidden || item.hidden));
  const value = `${countOf(items)}${count > 0 ? ` · ${t("importing.hidden", { count })}` : ""}`;
  return <Row name={title || t(`kinds.${kind}`)} value={value} />;
}

function Kept({ place, text }: { place: "unplaced" | "notes"; text: string | undefined }) {
  const { t } = useTranslation();
  if (!text) return null;
  return (
    <section>
      <h3>{t(`importing.${place}`)}</h3>
      <p className="remark">{t(`importing.${place}Hint`)}</p>
      <p className="kept">{text}</p>
    </section>
  );
}
