import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { components } from "../api/schema";
import { library } from "../i18n/library.en";
import { WordDiff } from "./WordDiff";

export type Change = components["schemas"]["ResumeChange"];

const isNamed = (field: string): field is keyof typeof library.changes.fields =>
  Object.hasOwn(library.changes.fields, field);

interface Props {
  changes: Change[];
  actions?: (change: Change) => ReactNode;
}

export function Changes({ changes, actions }: Props) {
  const { t } = useTranslation();
  return (
    <ul className="changes">
      {changes.map((change) => {
        const field =
          change.field === "basics.photo.hidden" ? "photoHidden" : (change.field.split(".").at(-1) ?? "");
        const where = [...change.place, ...(isNamed(field) ? [t(`changes.fields.${field}`)] : [])];
        return (
          <li key={change.id}>
            <div className="card-head">
              <small dir="auto">{where.join(" › ")}</small>
              <span className="badge">{t(`changes.kinds.${change.kind}`)}</span>
            </div>
            <Texts {...change} />
            {actions && <div className="actions">{actions(change)}</div>}
          </li>
        );
      })}
    </ul>
  );
}

function Texts({ kind, before, after, outdated_source }: Change) {
  const { t } = useTranslation();
  const worded = (value: string) => (value === "true" || value === "false" ? t(`changes.${value}`) : value);
  if (outdated_source !== null) {
    return (
      <>
        <small>{t("copies.original")}</small>
        <WordDiff before={worded(outdated_source)} after={worded(before)} />
        <small>{t("copies.copy")}</small>
        <WordDiff before={worded(after)} after={worded(after)} />
      </>
    );
  }
  return (
    <>
      <WordDiff before={worded(before)} after={worded(after)} />
      {kind === "changed" && after && before === after && <small>{t("changes.formatting")}</small>}
    </>
  );
}
