import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { drafts } from "../editor/autosave/drafts";
import { session } from "../session/session";
import { Notice } from "../ui/Notice";

/** One draft for each resume that has changes on this device only. */
export const unsavedResumes = () =>
  drafts
    .ownedBy(session.current()?.userId)
    .filter((draft, index, all) => all.findIndex(({ resumeId }) => resumeId === draft.resumeId) === index);

/** Names the edits that leaving would discard. Opening a resume saves its draft. */
export function Unsaved() {
  const { t } = useTranslation();
  const resumes = unsavedResumes();
  if (resumes.length === 0) return null;
  return (
    <Notice tone="warning">
      <p>{t("signOut.unsaved")}</p>
      <ul className="warnings">
        {resumes.map(({ resumeId, document }) => (
          <li key={resumeId}>
            <Link to={`/resumes/${resumeId}`}>
              {document.title || document.basics.name || t("resumes.untitled")}
            </Link>
          </li>
        ))}
      </ul>
    </Notice>
  );
}
