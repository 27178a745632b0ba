import { useQuery } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { meQuery, useSells } from "../api/queries";
import { Holdings, holdingsQuery } from "../billing/Holdings";
import { Page } from "../layout/Page";
import { session } from "../session/session";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/states";

export function AccountPage() {
  const { t } = useTranslation();
  const sells = useSells();
  const me = useQuery(meQuery);
  return (
    <Page width="medium" title={t("nav.account")}>
      {sells && <Plan />}
      <section className="card stack">
        <div className="card-head">
          <h2>{t("account.details")}</h2>
          <Button icon={LogOut} onClick={session.end}>
            {t("auth.signOut")}
          </Button>
        </div>
        <Loaded query={me}>
          {({ phone, user_id }) => (
            <dl className="facts">
              <dt>{t("auth.phone")}</dt>
              <dd>{phone}</dd>
              <dt>{t("account.id")}</dt>
              <dd>{user_id}</dd>
            </dl>
          )}
        </Loaded>
      </section>
    </Page>
  );
}

function Plan() {
  const { t } = useTranslation();
  const holdings = useQuery(holdingsQuery);
  return (
    <section className="card stack">
      <div className="card-head">
        <h2>{t("account.plan")}</h2>
        <Link className="button primary" to="/pricing">
          {t("common.seePlans")}
        </Link>
      </div>
      <Loaded query={holdings}>{(data) => <Holdings {...data} />}</Loaded>
    </section>
  );
}
