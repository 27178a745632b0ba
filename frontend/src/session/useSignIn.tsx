import { useState } from "react";
import { useTranslation } from "react-i18next";

import { slugOf } from "../api/problem";
import { useAction } from "../api/useAction";
import { ErrorNotice, Notice } from "../ui/Notice";
import { SecondFactorField } from "./fields";
import { type Grant, signInBy } from "./tokens";

const wantsCode = (error: unknown) => slugOf(error) === "second-factor-required";

/** Signs in by `call`. `followUp` ends the form: the second factor once the server asks, and any error. */
export function useSignIn(call: (secondFactor: string | undefined) => Promise<Grant>) {
  const { t } = useTranslation();
  const [code, setCode] = useState<string>();
  const { run, isPending, error } = useAction(() =>
    signInBy(() => call(code || undefined)).catch((failure: unknown) => {
      if (wantsCode(failure)) setCode("");
      throw failure;
    }),
  );
  const followUp = (
    <>
      {code !== undefined && (
        <>
          <Notice>{t("auth.secondStep")}</Notice>
          {/* Not required: the phone may be corrected to one whose account asks for no code. */}
          <SecondFactorField autoFocus required={false} value={code} onChange={setCode} />
        </>
      )}
      {!wantsCode(error) && <ErrorNotice error={error} />}
    </>
  );
  return { run, isPending, followUp };
}
