import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { api, body } from "../../api/client";
import { Loaded } from "../../ui/states";
import { Action } from "../parts/Action";
import { OrderLink, Time } from "../parts/cells";
import { Table } from "../parts/Table";
import { term } from "../wording";
import { stuckSagasQuery } from "./queries";

export function StuckSagas() {
  const { t } = useTranslation();
  const resume = (order_no: string, reason: string) =>
    body(
      api.POST("/api/v1/admin/orders/{order_no}/resume", {
        params: { path: { order_no } },
        body: { reason },
      }),
    );
  return (
    <section className="stack">
      <h2>{t("console.sagas.title")}</h2>
      <Loaded query={useQuery(stuckSagasQuery)}>
        {(rows) => (
          <Table
            label={t("console.sagas.title")}
            empty={t("console.sagas.empty")}
            rows={rows}
            id={(row) => row.id}
            columns={[
              {
                head: t("console.heads.problem"),
                cell: ({ kind, step, last_error }) => (
                  <>
                    {t(`console.sagas.${kind}`, { step: term(t, step) })}{" "}
                    <small lang="en">{last_error}</small>
                  </>
                ),
              },
              { head: t("console.heads.order"), cell: (row) => <OrderLink orderNo={row.order_no} /> },
              { head: t("console.heads.since"), cell: (row) => <Time at={row.since} /> },
              {
                head: t("console.heads.action"),
                look: "buttons",
                cell: ({ order_no }) => (
                  <Action
                    label={t("console.sagas.retry")}
                    title={t("console.sagas.retryTitle")}
                    done={t("console.sagas.retrying")}
                    send={(reason) => resume(order_no, reason)}
                  >
                    <p>{t("console.findings.repairs.resume_order")}</p>
                  </Action>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </section>
  );
}
