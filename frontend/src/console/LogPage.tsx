import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { Page } from "../layout/Page";
import { MoreButton } from "../ui/MoreButton";
import { Loaded } from "../ui/states";
import { Badge, OrderLink, Time, UserLink } from "./parts/cells";
import { Table } from "./parts/Table";
import { usePages } from "./parts/usePages";

const TONES = { done: "good", refused: "bad", unknown: "waiting" } as const;

export function LogPage() {
  const { t } = useTranslation();
  const query = usePages(["actions"], (cursor) =>
    body(api.GET("/api/v1/admin/actions", { params: { query: { cursor } } })),
  );
  return (
    <Page title={t("console.log.title")} lead={t("console.log.lead")}>
      <Loaded query={query}>
        {(rows) => (
          <Table
            label={t("console.log.title")}
            empty={t("console.log.empty")}
            rows={rows}
            id={(row) => row.id}
            columns={[
              {
                head: t("console.heads.action"),
                cell: ({ action, order_no, target }) => (
                  <>
                    {t(`console.log.actions.${action}`)}
                    <small>{order_no ? <OrderLink orderNo={order_no} /> : target}</small>
                  </>
                ),
              },
              { head: t("console.reason.label"), cell: (row) => row.reason },
              { head: t("console.heads.operator"), cell: (row) => <UserLink userId={row.operator_id} /> },
              { head: t("console.heads.time"), cell: (row) => <Time at={row.at} /> },
              {
                head: t("console.heads.result"),
                cell: ({ outcome }) => (
                  <Badge tone={TONES[outcome]}>{t(`console.log.outcomes.${outcome}`)}</Badge>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      <MoreButton query={query} />
    </Page>
  );
}
