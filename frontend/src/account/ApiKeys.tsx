import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { useAction } from "../api/useAction";
import { useFormat } from "../i18n/format";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { Loaded } from "../ui/states";
import { ActionForm } from "./parts/ActionForm";
import { Card, Setting } from "./parts/Card";
import { CopyButton } from "./parts/CopyButton";
import { DialogButton } from "./parts/DialogButton";
import { useProof } from "./parts/useProof";
import { apiKeysQuery } from "./queries";

export function ApiKeys() {
  const { t } = useTranslation();
  const format = useFormat();
  const query = useQuery(apiKeysQuery);
  const add = <DialogButton label={t("apiKeys.add")}>{(close) => <NewKey close={close} />}</DialogButton>;
  return (
    <Card title={t("apiKeys.title")} action={add}>
      <p className="setting-note">{t("apiKeys.text")}</p>
      <Loaded query={query}>
        {(keys) =>
          keys.length > 0 && (
            <ul>
              {keys.map(({ id, name, created_at, last_used_at }) => (
                <Setting
                  key={id}
                  name={name}
                  text={[
                    t("apiKeys.made", { date: format.date(created_at) }),
                    last_used_at
                      ? t("apiKeys.used", { time: format.time(last_used_at) })
                      : t("apiKeys.unused"),
                  ].join(" · ")}
                >
                  <DialogButton label={t("apiKeys.revoke")} title={t("apiKeys.revokeTitle", { name })}>
                    {(close) => <Revoke id={id} close={close} />}
                  </DialogButton>
                </Setting>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

/** For after any try: one whose reply was lost may still have changed the list. */
function useReload() {
  const queryClient = useQueryClient();
  return () => void queryClient.invalidateQueries(apiKeysQuery);
}

function NewKey({ close }: { close: () => void }) {
  const { t } = useTranslation();
  const reload = useReload();
  const { password, fields } = useProof();
  const [name, setName] = useState("");
  const create = useAction(() =>
    body(api.POST("/api/v1/me/api-keys", { body: { name: name.trim(), password } })).finally(reload),
  );
  if (!create.data) {
    return (
      <ActionForm action={create} confirm={t("apiKeys.create")} onCancel={close}>
        <Field
          required
          label={t("apiKeys.name")}
          hint={t("apiKeys.nameHint")}
          maxLength={60}
          value={name}
          onChange={setName}
        />
        {fields}
      </ActionForm>
    );
  }
  return (
    <>
      <p role="status">{t("apiKeys.once")}</p>
      <code className="secret">{create.data.key}</code>
      <div className="actions end">
        <CopyButton text={create.data.key} />
        <Button autoFocus look="primary" onClick={close}>
          {t("account.done")}
        </Button>
      </div>
    </>
  );
}

function Revoke({ id, close }: { id: string; close: () => void }) {
  const { t } = useTranslation();
  const reload = useReload();
  const revoke = useAction(async () => {
    await body(api.DELETE("/api/v1/me/api-keys/{id}", { params: { path: { id } } })).finally(reload);
    close();
  });
  return (
    <ActionForm action={revoke} danger confirm={t("apiKeys.revokeNow")} onCancel={close}>
      <p>{t("apiKeys.revokeText")}</p>
    </ActionForm>
  );
}
