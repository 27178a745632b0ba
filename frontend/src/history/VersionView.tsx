import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { useAction } from "../api/useAction";
import type { Autosave } from "../editor/autosave/Autosave";
import { Button, IconButton } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";
import { Loaded } from "../ui/states";
import { Changes } from "./Changes";

interface Props {
  id: string;
  versionId: string;
  autosave: Autosave;
  onLeave: (restored: boolean) => void;
}

export function VersionView({ id, versionId, autosave, onLeave }: Props) {
  const { t } = useTranslation();
  const path = { id, version_id: versionId };
  const version = useQuery({
    queryKey: ["versions", id, versionId],
    queryFn: async () => {
      // The server compares with what it has saved.
      await autosave.flush();
      return body(api.GET("/api/v1/resumes/{id}/versions/{version_id}", { params: { path } }));
    },
    gcTime: 0,
  });
  const restore = useAction(async (present: number) => {
    const params = { path, header: { "If-Match": `"${present}"` } };
    const restoring = body(api.POST("/api/v1/resumes/{id}/versions/{version_id}/restore", { params }));
    // After a refusal, the comparison is brought up to date for another try.
    restoring.catch(() => void version.refetch());
    autosave.replaceWith(await restoring);
    onLeave(true);
  });
  const remove = useAction(async () => {
    await body(api.DELETE("/api/v1/resumes/{id}/versions/{version_id}", { params: { path } }));
    onLeave(false);
  });
  const { data } = version;
  return (
    <>
      <div className="actions spread">
        <Button icon={ChevronLeft} onClick={() => onLeave(false)}>
          {t("history.back")}
        </Button>
        <IconButton icon={Trash2} label={t("history.delete")} onClick={() => remove.run()} />
        {data && data.changes.length > 0 && (
          <Button look="primary" busy={restore.isPending} onClick={() => restore.run(data.present_version)}>
            {t("history.doRestore")}
          </Button>
        )}
      </div>
      <ErrorNotice error={restore.error ?? remove.error} />
      <Loaded query={version}>
        {({ changes }) => (
          <>
            <h3>{t(changes.length > 0 ? "history.since" : "history.same")}</h3>
            <Changes changes={changes} />
          </>
        )}
      </Loaded>
    </>
  );
}
