import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { useAction } from "../api/useAction";
import type { Autosave } from "../editor/autosave/Autosave";
import { useFormat } from "../i18n/format";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Form } from "../ui/Field";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Loaded } from "../ui/states";
import { VersionView } from "./VersionView";

interface Props {
  id: string;
  autosave: Autosave;
  onClose: () => void;
}

export function HistoryDialog({ id, autosave, onClose }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const [name, setName] = useState("");
  const [chosen, setChosen] = useState<{ versionId: string; title: string }>();
  const [restored, setRestored] = useState(false);
  const params = { path: { id } };
  const versions = useQuery({
    queryKey: ["versions", id],
    queryFn: async () => (await body(api.GET("/api/v1/resumes/{id}/versions", { params }))).items,
    gcTime: 0,
  });
  const keep = useAction(async () => {
    await autosave.flush();
    await body(api.POST("/api/v1/resumes/{id}/versions", { params, body: { name } }));
    setName("");
    await versions.refetch();
  });
  const leaveVersion = (wasRestored: boolean) => {
    setRestored(wasRestored);
    setChosen(undefined);
    void versions.refetch();
  };

  // Each view is a dialog of its own, so that the focus starts afresh in it.
  if (chosen) {
    return (
      <Dialog key="version" title={chosen.title} onClose={onClose}>
        <VersionView id={id} versionId={chosen.versionId} autosave={autosave} onLeave={leaveVersion} />
      </Dialog>
    );
  }
  return (
    <Dialog key="list" title={t("history.title")} onClose={onClose}>
      {restored && <Notice>{t("history.restored")}</Notice>}
      <Form onSubmit={keep.run}>
        <Field
          label={t("history.name")}
          placeholder={t("history.namePrompt")}
          required
          maxLength={100}
          value={name}
          onChange={setName}
          action={
            <Button type="submit" look="quiet" busy={keep.isPending}>
              {t("history.keep")}
            </Button>
          }
        />
        <ErrorNotice error={keep.error} />
      </Form>
      <Loaded query={versions}>
        {(items) => (
          <ul className="versions">
            {items.length === 0 && <li>{t("history.empty")}</li>}
            {items.map(({ id: versionId, reason, name, created_at }) => {
              const title = reason === "named" ? (name ?? "") : t(`history.${reason}`);
              return (
                <li key={versionId}>
                  <button type="button" onClick={() => setChosen({ versionId, title })}>
                    {reason === "named" ? <strong dir="auto">{title}</strong> : title}{" "}
                    <small>{format.time(created_at)}</small>
                  </button>
                </li>
              );
            })}
          </ul>
        )}
      </Loaded>
    </Dialog>
  );
}
