import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { meQuery, useSells } from "../api/queries";
import { Holdings, holdingsQuery } from "../billing/Holdings";
import { Page } from "../layout/Page";
import { Loaded } from "../ui/states";
import { ApiKeys } from "./ApiKeys";
import { ChangePassword } from "./ChangePassword";
import { ChangePhone } from "./ChangePhone";
import { Devices } from "./Devices";
import { DownloadData } from "./DownloadData";
import { Card, Setting } from "./parts/Card";
import { SignOut } from "./SignOut";
import { TwoStep } from "./twoStep/TwoStep";

export function AccountPage() {
  const { t } = useTranslation();
  const sells = useSells();
  const query = useQuery(meQuery);
  return (
    <Page width="medium" title={t("nav.account")}>
      {sells && <Plan />}
      <Card title={t("account.details")} action={<SignOut />}>
        <Loaded query={query}>
          {(me) => (
            <ul>
              <ChangePhone current={me.phone} />
              <ChangePassword />
              <TwoStep me={me} />
              <Setting name={t("account.id")} text={me.user_id} />
            </ul>
          )}
        </Loaded>
      </Card>
      <Devices />
      <ApiKeys />
      <Card title={t("account.data")}>
        <ul>
          <DownloadData />
          <Setting name={t("erase.name")} text={t("erase.summary")}>
            <Link className="button plain" to="/account/erase">
              {t("erase.open")}
            </Link>
          </Setting>
        </ul>
      </Card>
    </Page>
  );
}

function Plan() {
  const { t } = useTranslation();
  const holdings = useQuery(holdingsQuery);
  const plans = (
    <Link className="button primary" to="/pricing">
      {t("common.seePlans")}
    </Link>
  );
  return (
    <Card title={t("account.plan")} action={plans}>
      <Loaded query={holdings}>{(data) => <Holdings {...data} />}</Loaded>
    </Card>
  );
}
