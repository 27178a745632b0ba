import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../../api/client";
import { meQuery } from "../../api/queries";
import type { Me } from "../../api/types";
import { useAction } from "../../api/useAction";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import { ActionForm } from "../parts/ActionForm";
import { Setting } from "../parts/Card";
import { DialogButton } from "../parts/DialogButton";
import { useProof } from "../parts/useProof";
import { RecoveryCodes } from "./RecoveryCodes";
import { SetUp } from "./SetUp";

const FEW_CODES = 2;

export function TwoStep({ me: { totp, recovery_codes_left: count, operator_needs_totp } }: { me: Me }) {
  const { t } = useTranslation();
  // Held here, as the dialog that shows the recovery codes outlives the button that opened it.
  const [settingUp, setSettingUp] = useState(false);
  const close = () => setSettingUp(false);
  const warning = operator_needs_totp
    ? t("twoStep.operator")
    : totp && count <= FEW_CODES && t("twoStep.few");
  return (
    <Setting
      name={t("twoStep.name")}
      badge={totp ? t("twoStep.on") : undefined}
      text={totp ? t("twoStep.left", { count }) : t("twoStep.text")}
      notice={warning && <Notice tone="warning">{warning}</Notice>}
    >
      {totp ? (
        <>
          <DialogButton label={t("twoStep.renew")}>{(done) => <Renew close={done} />}</DialogButton>
          <DialogButton label={t("twoStep.turnOff")} title={t("twoStep.turnOffTitle")}>
            {(done) => <TurnOff close={done} />}
          </DialogButton>
        </>
      ) : (
        <Button aria-haspopup="dialog" onClick={() => setSettingUp(true)}>
          {t("twoStep.setUp")}
        </Button>
      )}
      {settingUp && (
        <Dialog title={t("twoStep.name")} onClose={close}>
          <SetUp close={close} />
        </Dialog>
      )}
    </Setting>
  );
}

function Renew({ close }: { close: () => void }) {
  const { t } = useTranslation();
  const queryClient = useQueryClient();
  const { password, code, fields } = useProof({ withCode: true });
  const renew = useAction(() =>
    body(api.POST("/api/v1/me/totp/recovery-codes", { body: { password, second_factor: code } })).finally(
      () => void queryClient.invalidateQueries(meQuery),
    ),
  );
  if (renew.data) return <RecoveryCodes codes={renew.data.recovery_codes} close={close} />;
  return (
    <ActionForm action={renew} confirm={t("account.next")} onCancel={close}>
      <p>{t("twoStep.renewText")}</p>
      {fields}
    </ActionForm>
  );
}

function TurnOff({ close }: { close: () => void }) {
  const { t } = useTranslation();
  const queryClient = useQueryClient();
  const { password, code, fields } = useProof({ withCode: true });
  const turnOff = useAction(async () => {
    await body(api.POST("/api/v1/me/totp/remove", { body: { password, second_factor: code } })).finally(() =>
      queryClient.invalidateQueries(meQuery),
    );
    close();
  });
  return (
    <ActionForm action={turnOff} danger confirm={t("twoStep.turnOff")} onCancel={close}>
      <p>{t("twoStep.turnOffText")}</p>
      {fields}
    </ActionForm>
  );
}
