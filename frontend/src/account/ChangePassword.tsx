import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { useAction } from "../api/useAction";
import { PasswordField } from "../session/fields";
import { Notice } from "../ui/Notice";
import { ActionForm } from "./parts/ActionForm";
import { Setting } from "./parts/Card";
import { DialogButton } from "./parts/DialogButton";
import { useProof } from "./parts/useProof";
import { signInsQuery } from "./queries";

export function ChangePassword() {
  const { t } = useTranslation();
  const [changed, setChanged] = useState(false);
  return (
    <Setting
      name={t("auth.password")}
      text={t("account.passwordText")}
      notice={changed && <Notice>{t("account.passwordChanged")}</Notice>}
    >
      <DialogButton label={t("account.changePassword")}>
        {(close) => <PasswordForm close={close} onChanged={() => setChanged(true)} />}
      </DialogButton>
    </Setting>
  );
}

function PasswordForm({ close, onChanged }: { close: () => void; onChanged: () => void }) {
  const { t } = useTranslation();
  const queryClient = useQueryClient();
  const { password, fields } = useProof();
  const [next, setNext] = useState("");
  const change = useAction(async () => {
    await body(api.PUT("/api/v1/me/password", { body: { password, new_password: next } }));
    void queryClient.invalidateQueries(signInsQuery);
    onChanged();
    close();
  });
  return (
    <ActionForm action={change} confirm={t("account.save")} onCancel={close}>
      {fields}
      <PasswordField
        label={t("auth.newPassword")}
        hint={t("auth.passwordHint")}
        name="new-password"
        autoComplete="new-password"
        value={next}
        onChange={setNext}
      />
    </ActionForm>
  );
}
