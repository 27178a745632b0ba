import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link, useLocation } from "react-router";

import { api, body } from "../api/client";
import { siteQuery } from "../api/queries";
import { useAction } from "../api/useAction";
import { Page } from "../layout/Page";
import { Button } from "../ui/Button";
import { Form } from "../ui/Field";
import { ErrorNotice } from "../ui/Notice";
import { Loaded } from "../ui/states";
import { CodeField } from "./CodeField";
import { PasswordField, PhoneField } from "./fields";
import { signInBy } from "./tokens";

export function SignUpPage() {
  const { t } = useTranslation();
  const { search } = useLocation();
  const site = useQuery(siteQuery);
  return (
    <Page width="narrow" title={t("auth.signUpTitle")} lead={t("auth.signUpLead")}>
      <div className="card">
        <Loaded query={site}>{({ sms_codes }) => <SignUpForm needsCode={sms_codes} />}</Loaded>
      </div>
      <p className="aside">
        {t("auth.haveAccount")} <Link to={`/sign-in${search}`}>{t("auth.signIn")}</Link>
      </p>
    </Page>
  );
}

function SignUpForm({ needsCode }: { needsCode: boolean }) {
  const { t } = useTranslation();
  const [phone, setPhone] = useState("");
  const [code, setCode] = useState("");
  const [password, setPassword] = useState("");
  const signUp = useAction(async () => {
    const account = { phone, password, code: needsCode ? code : undefined };
    await signInBy(() => body(api.POST("/api/v1/auth/register", { body: account })));
  });
  return (
    <Form onSubmit={signUp.run}>
      <PhoneField value={phone} onChange={setPhone} />
      {needsCode && <CodeField phone={phone} purpose="register" value={code} onChange={setCode} />}
      <PasswordField
        value={password}
        onChange={setPassword}
        autoComplete="new-password"
        hint={t("auth.passwordHint")}
      />
      <ErrorNotice error={signUp.error} />
      <Button type="submit" look="primary" large busy={signUp.isPending}>
        {t("auth.signUp")}
      </Button>
    </Form>
  );
}
