import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { api, body } from "../../api/client";
import { Loaded } from "../../ui/states";
import { Action } from "../parts/Action";
import { OrderLink, Time } from "../parts/cells";
import { Table } from "../parts/Table";
import { term } from "../wording";
import { deadLettersQuery } from "./queries";

export function DeadLetters() {
  const { t } = useTranslation();
  const replay = (service: string, id: string, reason: string) =>
    body(
      api.POST("/api/v1/admin/dead-letters/{service}/{id}/replay", {
        params: { path: { service, id } },
        body: { reason },
      }),
    );
  return (
    <section className="stack">
      <h2>{t("console.letters.title")}</h2>
      <Loaded query={useQuery(deadLettersQuery)}>
        {(rows) => (
          <Table
            label={t("console.letters.title")}
            empty={t("console.letters.empty")}
            rows={rows}
            id={(row) => `${row.service}/${row.id}`}
            columns={[
              {
                head: t("console.heads.problem"),
                cell: ({ service, kind, failures, last_error, holding_back, payload }) => (
                  <>
                    {t("console.letters.failed", { service: term(t, service), kind, count: failures })}
                    <small lang="en">{last_error}</small>
                    {holding_back > 0 && (
                      <small>{t("console.letters.holding", { count: holding_back })}</small>
                    )}
                    <details>
                      <summary>{t("console.letters.payload")}</summary>
                      <pre>{JSON.stringify(payload, null, 2)}</pre>
                    </details>
                  </>
                ),
              },
              { head: t("console.heads.order"), cell: (row) => <OrderLink orderNo={row.order_no} /> },
              { head: t("console.heads.since"), cell: (row) => <Time at={row.created_at} /> },
              {
                head: t("console.heads.action"),
                look: "buttons",
                cell: ({ service, id }) => (
                  <Action
                    label={t("console.letters.replay")}
                    title={t("console.letters.replayTitle")}
                    done={t("console.letters.replaying")}
                    send={(reason) => replay(service, id, reason)}
                  >
                    <p>{t("console.findings.repairs.replay_event")}</p>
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
