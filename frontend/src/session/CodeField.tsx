import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { useSite } from "../api/queries";
import { latestSandboxCode } from "../api/sandbox";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { ErrorNotice, Notice } from "../ui/Notice";

interface Props {
  phone: string;
  purpose: "register" | "reset_password" | "change_phone";
  value: string;
  onChange: (code: string) => void;
}

export function CodeField({ phone, purpose, value, onChange }: Props) {
  const { t } = useTranslation();
  const sandbox = useSite()?.sandbox;
  const send = useAction(() => body(api.POST("/api/v1/auth/sms-codes", { body: { phone, purpose } })));
  const sentTo = send.data?.phone;
  return (
    <>
      <Field
        required
        label={t("auth.code")}
        hint={sentTo && t("auth.codeSent", { phone: sentTo })}
        inputMode="numeric"
        autoComplete="one-time-code"
        value={value}
        onChange={onChange}
        action={
          <Button look="quiet" busy={send.isPending} onClick={() => send.run()}>
            {t(sentTo ? "auth.resendCode" : "auth.sendCode")}
          </Button>
        }
      />
      <ErrorNotice error={send.error} />
      {sandbox && sentTo && <SandboxCode phone={sentTo} onUse={onChange} />}
    </>
  );
}

function SandboxCode({ phone, onUse }: { phone: string; onUse: (code: string) => void }) {
  const { t } = useTranslation();
  const { data: code, error } = useQuery({
    queryKey: ["sandbox-sms", phone],
    queryFn: () => latestSandboxCode(phone),
    // The message may arrive after the answer that promised it.
    refetchInterval: 1000,
    gcTime: 0,
  });
  if (!code) return <ErrorNotice error={error} />;
  return (
    <Notice tone="warning" actions={<Button onClick={() => onUse(code)}>{t("sandbox.useCode")}</Button>}>
      {t("sandbox.code", { code })}
    </Notice>
  );
}
