import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link, useLocation } from "react-router";

import { api, body } from "../api/client";
import { siteQuery } from "../api/queries";
import { Page } from "../layout/Page";
import { Button } from "../ui/Button";
import { Form } from "../ui/Field";
import { Loaded } from "../ui/states";
import { CodeField } from "./CodeField";
import { PasswordField, PhoneField } from "./fields";
import { useSignIn } from "./useSignIn";

export function ForgotPasswordPage() {
  const { t } = useTranslation();
  const { search } = useLocation();
  const site = useQuery(siteQuery);
  return (
    <Page width="narrow" title={t("auth.resetTitle")} lead={site.data?.sms_codes ? t("auth.resetLead") : ""}>
      <div className="card">
        <Loaded query={site}>
          {({ sms_codes }) => (sms_codes ? <ResetForm /> : <p>{t("problems.sms-not-set-up")}</p>)}
        </Loaded>
      </div>
      <p className="aside">
        <Link to={`/sign-in${search}`}>{t("auth.backToSignIn")}</Link>
      </p>
    </Page>
  );
}

function ResetForm() {
  const { t } = useTranslation();
  const [phone, setPhone] = useState("");
  const [code, setCode] = useState("");
  const [password, setPassword] = useState("");
  const reset = useSignIn((second_factor) =>
    body(api.POST("/api/v1/auth/password-resets", { body: { phone, code, password, second_factor } })),
  );
  return (
    <Form onSubmit={reset.run}>
      <PhoneField value={phone} onChange={setPhone} />
      <CodeField phone={phone} purpose="reset_password" value={code} onChange={setCode} />
      <PasswordField
        label={t("auth.newPassword")}
        hint={t("auth.passwordHint")}
        autoComplete="new-password"
        value={password}
        onChange={setPassword}
      />
      {reset.followUp}
      <Button type="submit" look="primary" large busy={reset.isPending}>
        {t("auth.reset")}
      </Button>
      <small>{t("auth.resetEffect")}</small>
    </Form>
  );
}
