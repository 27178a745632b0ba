import { useState } from "react";
import { useTranslation } from "react-i18next";

import { statusOf } from "../api/problem";
import type { Autosave } from "../editor/autosave/Autosave";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { DifferencesDialog } from "./DifferencesDialog";
import { useDifferences } from "./useDifferences";

interface Props {
  id: string;
  mainId: string;
  autosave: Autosave;
  unsaved: boolean;
}

/** Says, above a linked copy, what it follows and whether anything awaits a look. */
export function CopyNotice({ id, mainId, autosave, unsaved }: Props) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const { data, error, refetch } = useDifferences(id, autosave, unsaved);
  if (!data || statusOf(error) === 404) return null;
  const count = data.changes.filter((change) => change.outdated_source !== null).length;
  const show = () => {
    setOpen(true);
    void refetch();
  };
  return (
    <div className="library copy-notice">
      <Notice
        tone={count > 0 ? "warning" : "info"}
        actions={<Button onClick={show}>{t("copies.differences")}</Button>}
      >
        {count > 0
          ? t("copies.outdated", { count })
          : t("copies.linked", {
              name: data.main_title || autosave.current().document.basics.name || t("resumes.untitled"),
            })}
      </Notice>
      {open && (
        <DifferencesDialog
          {...{ id, mainId, autosave, refetch }}
          differences={data}
          onClose={() => setOpen(false)}
        />
      )}
    </div>
  );
}
