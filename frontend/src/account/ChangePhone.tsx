import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { slugOf } from "../api/problem";
import { meQuery, useSite } from "../api/queries";
import { useAction } from "../api/useAction";
import { CodeField } from "../session/CodeField";
import { PhoneField } from "../session/fields";
import { Notice } from "../ui/Notice";
import { ActionForm } from "./parts/ActionForm";
import { Setting } from "./parts/Card";
import { DialogButton } from "./parts/DialogButton";
import { useProof } from "./parts/useProof";

export function ChangePhone({ current }: { current: string }) {
  const { t } = useTranslation();
  const [changed, setChanged] = useState(false);
  return (
    <Setting
      name={t("auth.phone")}
      text={current}
      notice={changed && <Notice>{t("account.phoneChanged")}</Notice>}
    >
      <DialogButton label={t("account.changePhone")}>
        {(close) => <PhoneForm close={close} onChanged={() => setChanged(true)} />}
      </DialogButton>
    </Setting>
  );
}

function PhoneForm({ close, onChanged }: { close: () => void; onChanged: () => void }) {
  const { t } = useTranslation();
  const queryClient = useQueryClient();
  const needsCode = useSite()?.sms_codes;
  const { password, fields } = useProof();
  const [phone, setPhone] = useState("");
  const [code, setCode] = useState("");
  const change = useAction(async () => {
    const request = { password, phone, code: needsCode ? code : undefined };
    queryClient.setQueryData(meQuery.queryKey, await body(api.PUT("/api/v1/me/phone", { body: request })));
    onChanged();
    close();
  });
  // The usual wording of this problem tells the reader to sign in.
  const taken = slugOf(change.error) === "phone-taken";
  return (
    <ActionForm
      action={taken ? { ...change, error: null } : change}
      confirm={t("account.save")}
      onCancel={close}
    >
      <PhoneField label={t("account.newPhone")} autoComplete="tel" value={phone} onChange={setPhone} />
      {needsCode && <CodeField phone={phone} purpose="change_phone" value={code} onChange={setCode} />}
      {fields}
      {taken && <Notice tone="error">{t("account.phoneTaken")}</Notice>}
    </ActionForm>
  );
}
