import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link, NavLink, Outlet } from "react-router";

import { meQuery, useSells } from "../api/queries";
import { useSignedIn } from "../session/session";
import { LanguageSwitch } from "./LanguageSwitch";

export function Shell() {
  const { t } = useTranslation();
  const signedIn = useSignedIn();
  const sells = useSells();
  const me = useQuery({ ...meQuery, enabled: signedIn }).data;
  const operator = me?.operator || me?.operator_needs_totp;
  return (
    <>
      <header className={signedIn ? "site-header signed-in" : "site-header"}>
        <Link className="brand" to="/">
          <img src="/favicon.svg" alt="" /> Vitae
        </Link>
        <nav>
          {signedIn && <NavLink to="/resumes">{t("nav.resumes")}</NavLink>}
          {sells && <NavLink to="/pricing">{t("nav.pricing")}</NavLink>}
          {signedIn && sells && <NavLink to="/orders">{t("nav.orders")}</NavLink>}
          {signedIn && sells && <NavLink to="/wallet">{t("nav.wallet")}</NavLink>}
          {signedIn && <NavLink to="/account">{t("nav.account")}</NavLink>}
          {!signedIn && <NavLink to="/sign-in">{t("auth.signIn")}</NavLink>}
        </nav>
        {signedIn && operator && (
          <Link className="button quiet" to="/console">
            {t("nav.console")}
          </Link>
        )}
        <LanguageSwitch />
      </header>
      <main id="main" className="site-main">
        <Outlet />
      </main>
      <footer className="site-footer">
        <span>{t("nav.openSource")}</span>
        <a href="/docs">{t("nav.api")}</a>
      </footer>
    </>
  );
}
