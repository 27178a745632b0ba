import { useQueryClient } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { statusOf } from "../api/problem";
import type { ResumeSummary } from "../api/types";
import { useAction } from "../api/useAction";
import { drafts } from "../editor/autosave/drafts";
import { useFormat } from "../i18n/format";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ErrorNotice } from "../ui/Notice";
import { deleteResume, loadResume } from "./requests";
import { Thumbnail } from "./Thumbnail";

export function ResumeCard({ resume }: { resume: ResumeSummary }) {
  const { t } = useTranslation();
  const format = useFormat();
  const queryClient = useQueryClient();
  const [confirming, setConfirming] = useState(false);
  const { id, updated_at } = resume;
  const name = resume.title || resume.name || t("resumes.untitled");

  const remove = useAction(async () => {
    await deleteResume(id).catch((error: unknown) => {
      // Another tab got there first.
      if (statusOf(error) !== 404) throw error;
    });
    drafts.discardAll(id);
    await queryClient.invalidateQueries({ queryKey: ["resumes"] });
  });

  return (
    <li>
      <Link to={`/resumes/${id}`}>
        <Thumbnail revision={[id, resume.version]} document={async () => (await loadResume(id)).document} />
        <strong>{name}</strong>
        <small>{format.time(updated_at)}</small>
        {resume.main_id && (
          <small>
            {t("copies.linked", { name: resume.main_title || resume.name || t("resumes.untitled") })}
          </small>
        )}
      </Link>
      <IconButton
        icon={Trash2}
        label={t("resumes.deleteNamed", { name })}
        onClick={() => setConfirming(true)}
      />
      {confirming && (
        <Dialog title={t("resumes.deleteTitle", { name })} onClose={() => setConfirming(false)}>
          <p>{t("resumes.deleteText")}</p>
          {!resume.main_id && <small>{t("copies.keptOnDelete")}</small>}
          <ErrorNotice error={remove.error} />
          <div className="actions end">
            <Button onClick={() => setConfirming(false)}>{t("common.cancel")}</Button>
            <Button look="danger" busy={remove.isPending} onClick={() => remove.run()}>
              {t("resumes.delete")}
            </Button>
          </div>
        </Dialog>
      )}
    </li>
  );
}
