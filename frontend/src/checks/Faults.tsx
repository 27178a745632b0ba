import { ChevronRight, CircleCheck } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { components } from "../api/schema";
import type { ResumeDocument } from "../api/types";
import { useReveal } from "../editor/reveal";

type Fault = components["schemas"]["ResumeFault"];

/** The name of the entry that holds the field, if an entry does. */
function entryOf(document: ResumeDocument, field: string) {
  const [id] = field.split(".");
  const entry = document.sections
    .flatMap((section) => section.items)
    .find((item) =>
      [item, ...item.roles].some((part) => part.id === id || part.bullets.some((bullet) => bullet.id === id)),
    );
  return [entry?.title, entry?.organization].filter(Boolean).join(" · ");
}

export function Faults({ faults, document }: { faults: Fault[]; document: ResumeDocument }) {
  const { t } = useTranslation();
  const reveal = useReveal();
  if (faults.length === 0) {
    return (
      <p className="no-faults" role="status">
        <CircleCheck /> {t("checks.none")}
      </p>
    );
  }
  return (
    <ul className="faults">
      {faults.map(({ code, field, subject }, index) => {
        const message = t(`checks.codes.${code}`, { subject });
        return (
          <li key={index}>
            {field ? (
              <button type="button" onClick={() => reveal(field)}>
                <span>
                  {message} <small>{entryOf(document, field)}</small>
                </span>
                <ChevronRight />
              </button>
            ) : (
              <p>{message}</p>
            )}
          </li>
        );
      })}
    </ul>
  );
}
