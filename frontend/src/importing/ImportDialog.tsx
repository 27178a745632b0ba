import "./importing.css";

import { useQuery } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import { useId } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";

import { useAction } from "../api/useAction";
import { layOut } from "../resumes/requests";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ErrorNotice } from "../ui/Notice";
import { Findings } from "./Findings";
import { importFile, type Reading } from "./requests";

/** Shows what a file holds, before anything is saved. */
export function ImportDialog({ reading, onClose }: { reading: Reading; onClose: () => void }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const layout = useQuery({
    queryKey: ["import-preview", useId()],
    queryFn: () => layOut(reading.document),
    staleTime: Infinity,
    gcTime: 0,
  });
  const save = useAction(async () => {
    const { id } = await importFile(reading.bytes);
    await navigate(`/resumes/${id}`);
  });
  const page = layout.data?.pages[0];

  return (
    <Dialog title={t("importing.title")} onClose={onClose}>
      <div className="importing" tabIndex={0} role="group" aria-label={t("importing.title")}>
        <Findings reading={reading} layoutWarnings={layout.data?.warnings ?? []} />
        {layout.error ? (
          <ErrorNotice error={layout.error} onRetry={layout.refetch} />
        ) : (
          <span className="sheet thumbnail">
            {page ? <img src={page.src} alt={t("importing.preview")} /> : <LoaderCircle className="spin" />}
          </span>
        )}
      </div>
      <ErrorNotice error={save.error} />
      <div className="actions end">
        <Button onClick={onClose}>{t("common.cancel")}</Button>
        <Button look="primary" busy={save.isPending} onClick={() => save.run()}>
          {t("importing.save")}
        </Button>
      </div>
    </Dialog>
  );
}
