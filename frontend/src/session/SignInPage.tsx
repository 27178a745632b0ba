import { useTranslation } from "react-i18next";
import { Link, useLocation } from "react-router";

import { Page } from "../layout/Page";
import { Notice } from "../ui/Notice";
import { useSession } from "./session";
import { SignInForm } from "./SignInForm";

export function SignInPage() {
  const { t } = useTranslation();
  const { search } = useLocation();
  const expired = useSession() !== null;
  return (
    <Page width="narrow" title={t("auth.signInTitle")} lead={t("auth.signInLead")}>
      {expired && <Notice>{t("problems.unauthenticated")}</Notice>}
      <div className="card">
        <SignInForm />
      </div>
      <p className="aside">
        <Link to={`/forgot-password${search}`}>{t("auth.forgot")}</Link>
      </p>
      <p className="aside">
        {t("auth.noAccount")} <Link to={`/sign-up${search}`}>{t("auth.signUp")}</Link>
      </p>
    </Page>
  );
}
