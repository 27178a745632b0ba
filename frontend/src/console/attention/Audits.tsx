import { useTranslation } from "react-i18next";

import { api, body } from "../../api/client";
import { MoreButton } from "../../ui/MoreButton";
import { Loaded } from "../../ui/states";
import { Action } from "../parts/Action";
import { Badge, Time } from "../parts/cells";
import { Table } from "../parts/Table";
import { usePages } from "../parts/usePages";
import { POLL_MS } from "./queries";

const TONES = { running: "waiting", done: "good", failed: "bad" } as const;

export function Audits() {
  const { t } = useTranslation();
  const query = usePages(
    ["audits"],
    (cursor) => body(api.GET("/api/v1/admin/audits", { params: { query: { cursor, limit: 5 } } })),
    POLL_MS,
  );
  return (
    <section className="stack">
      <div className="toolbar-row">
        <h2>{t("console.audits.title")}</h2>
        <Action
          label={t("console.audits.run")}
          title={t("console.audits.runTitle")}
          done={t("console.audits.started")}
          send={(reason) => body(api.POST("/api/v1/admin/audits", { body: { reason } }))}
        >
          <p>{t("console.audits.runText")}</p>
        </Action>
      </div>
      <Loaded query={query}>
        {(rows) => (
          <Table
            label={t("console.audits.title")}
            empty={t("console.audits.empty")}
            rows={rows}
            id={(row) => row.id}
            columns={[
              { head: t("console.heads.time"), cell: (row) => <Time at={row.requested_at} /> },
              { head: t("console.heads.startedBy"), cell: (row) => t(`console.starters.${row.started_by}`) },
              {
                head: t("console.audits.scope"),
                cell: (row) => t(row.full ? "console.audits.full" : "console.audits.partial"),
              },
              {
                head: t("console.heads.status"),
                cell: ({ state, errors }) => (
                  <>
                    <Badge tone={TONES[state]}>{t(`console.audits.states.${state}`)}</Badge>
                    <small lang="en">{errors.join("; ")}</small>
                  </>
                ),
              },
              {
                head: t("console.findings.title"),
                look: "number",
                cell: (row) => row.finished_at && row.found,
              },
            ]}
          />
        )}
      </Loaded>
      <MoreButton query={query} />
    </section>
  );
}
