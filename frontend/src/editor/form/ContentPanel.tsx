import { Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { ResumeDocument, Section, SectionKind } from "../../api/types";
import { LANGUAGE_NAMES } from "../../i18n";
import { Button } from "../../ui/Button";
import { BasicsForm } from "./BasicsForm";
import { type Edit, field } from "./edit";
import { Fold } from "./Fold";
import { KINDS, newItem, newSection } from "./kinds";
import { Rows } from "./Rows";
import { SectionForm } from "./SectionForm";

export function ContentPanel({ document, edit }: { document: ResumeDocument; edit: Edit<ResumeDocument> }) {
  const { t } = useTranslation();
  const [addedItem, setAddedItem] = useState<string>();
  const editSections = field(edit, "sections");
  // What will be printed, so it follows the resume's language, not the app's, where the app has it.
  const usualHeading = ({ kind }: Section) =>
    t(`kinds.${kind}`, { lng: document.language in LANGUAGE_NAMES ? document.language : undefined });
  const unused = KINDS.filter(
    (kind) => kind === "custom" || !document.sections.some((section) => section.kind === kind),
  );

  const addSection = (kind: SectionKind) => {
    const item = newItem();
    setAddedItem(item.id);
    editSections((sections) => [...sections, { ...newSection(kind), items: [item] }]);
  };
  return (
    <>
      <BasicsForm basics={document.basics} edit={field(edit, "basics")} />
      <Rows
        className="section"
        rows={document.sections}
        edit={editSections}
        nameOf={(section) => section.title || usualHeading(section)}
      >
        {(section, editSection, controls) => (
          <SectionForm
            section={section}
            edit={editSection}
            controls={controls}
            usualHeading={usualHeading(section)}
            addedItem={addedItem}
            onAdded={setAddedItem}
          />
        )}
      </Rows>
      <section className="section">
        <h2>{t("form.addSection")}</h2>
        <div className="actions">
          {unused.map((kind) => (
            <Button key={kind} icon={Plus} onClick={() => addSection(kind)}>
              {t(`kinds.${kind}`)}
            </Button>
          ))}
        </div>
      </section>
      <div className="entry">
        <Fold title={t("studio.notes")} subtitle={t("studio.notesHint")}>
          <textarea
            className="box notes"
            aria-label={t("studio.notes")}
            rows={6}
            value={document.notes}
            onChange={({ target: { value } }) => field(edit, "notes")(() => value)}
          />
        </Fold>
      </div>
    </>
  );
}
