import { useTranslation } from "react-i18next";

import { api, body } from "../../api/client";
import { useFormat } from "../../i18n/format";
import { Page } from "../../layout/Page";
import { MoreButton } from "../../ui/MoreButton";
import { Loaded } from "../../ui/states";
import { Badge, OrderLink, Time } from "../parts/cells";
import { Table } from "../parts/Table";
import { usePages } from "../parts/usePages";
import { term } from "../wording";

const POLL_MS = 5000;
const TONES = {
  revoking: "waiting",
  refunding: "waiting",
  restoring: "waiting",
  refunded: "good",
  undone: "bad",
} as const;

export function RefundsPage() {
  const { t } = useTranslation();
  const format = useFormat();
  const query = usePages(
    ["refunds"],
    (cursor) => body(api.GET("/api/v1/admin/refunds", { params: { query: { cursor } } })),
    POLL_MS,
  );
  return (
    <Page title={t("console.refunds.title")} lead={t("console.refunds.lead")}>
      <Loaded query={query}>
        {(rows) => (
          <Table
            label={t("console.refunds.title")}
            empty={t("console.refunds.empty")}
            rows={rows}
            id={(row) => row.id}
            columns={[
              { head: t("console.heads.order"), cell: (row) => <OrderLink orderNo={row.order_no} /> },
              { head: t("console.heads.time"), cell: (row) => <Time at={row.created_at} /> },
              { head: t("console.heads.product"), cell: (row) => row.sku },
              { head: t("console.heads.startedBy"), cell: (row) => t(`console.starters.${row.started_by}`) },
              {
                head: t("console.heads.status"),
                cell: ({ step, failure }) => (
                  <>
                    <Badge tone={TONES[step]}>{term(t, step)}</Badge>
                    {failure && <small>{term(t, failure)}</small>}
                  </>
                ),
              },
              { head: t("console.heads.amount"), look: "number", cell: (row) => format.money(row.total) },
            ]}
          />
        )}
      </Loaded>
      <MoreButton query={query} />
    </Page>
  );
}
