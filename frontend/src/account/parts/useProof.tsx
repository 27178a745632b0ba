import { useState } from "react";
import { useTranslation } from "react-i18next";

import { PasswordField, SecondFactorField } from "../../session/fields";

/** The fields with which people show that it is they who ask, and what they typed there. */
export function useProof({ withCode = false } = {}) {
  const { t } = useTranslation();
  const [password, setPassword] = useState("");
  const [code, setCode] = useState("");
  const fields = (
    <>
      <PasswordField
        label={t("account.currentPassword")}
        autoComplete="current-password"
        value={password}
        onChange={setPassword}
      />
      {withCode && <SecondFactorField value={code} onChange={setCode} />}
    </>
  );
  return { password, code, fields };
}
