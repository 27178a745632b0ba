import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { renderSVG } from "uqr";

import { api, body } from "../../api/client";
import { meQuery } from "../../api/queries";
import { useAction } from "../../api/useAction";
import { SecondFactorField } from "../../session/fields";
import { dropTokens } from "../../session/tokens";
import { svgUrl } from "../../ui/svgUrl";
import { ActionForm } from "../parts/ActionForm";
import { useProof } from "../parts/useProof";
import { signInsQuery } from "../queries";
import { RecoveryCodes } from "./RecoveryCodes";

/** Three steps: the password, the app's first code, and the recovery codes. */
export function SetUp({ close }: { close: () => void }) {
  const { t } = useTranslation();
  const { password, fields } = useProof();
  const begin = useAction(() => body(api.POST("/api/v1/me/totp", { body: { password } })));
  if (begin.data) return <Confirm {...begin.data} close={close} />;
  return (
    <ActionForm action={begin} confirm={t("account.next")} onCancel={close}>
      <p>{t("twoStep.intro")}</p>
      {fields}
    </ActionForm>
  );
}

function Confirm({ secret, uri, close }: { secret: string; uri: string; close: () => void }) {
  const { t } = useTranslation();
  const queryClient = useQueryClient();
  const [code, setCode] = useState("");
  const confirm = useAction(async () => {
    const confirmed = await body(api.POST("/api/v1/me/totp/confirm", { body: { code } }));
    // An operator's role may have been waiting for this.
    dropTokens();
    void queryClient.invalidateQueries(meQuery);
    void queryClient.invalidateQueries(signInsQuery);
    return confirmed;
  });
  if (confirm.data) return <RecoveryCodes codes={confirm.data.recovery_codes} close={close} />;
  return (
    <ActionForm action={confirm} confirm={t("twoStep.turnOn")} onCancel={close}>
      <p>{t("twoStep.scan")}</p>
      <img className="qr" src={svgUrl(renderSVG(uri, { ecc: "M", border: 4 }))} alt={t("twoStep.qr")} />
      <small>{t("twoStep.byHand")}</small>
      <code className="secret">{secret.replace(/.{4}(?=.)/g, "$& ")}</code>
      <SecondFactorField autoFocus hint={undefined} inputMode="numeric" value={code} onChange={setCode} />
    </ActionForm>
  );
}
