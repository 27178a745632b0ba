import { useTranslation } from "react-i18next";

import { api, body } from "../../api/client";
import { MoreButton } from "../../ui/MoreButton";
import { Loaded } from "../../ui/states";
import { Action } from "../parts/Action";
import { OrderLink, Time, UserLink } from "../parts/cells";
import { Filter, useFilter } from "../parts/Filter";
import { Table } from "../parts/Table";
import type { Finding } from "../types";
import { useFindings } from "./queries";

export function Findings() {
  const { t } = useTranslation();
  const state = useFilter("findings", ["open", "dismissed", "closed"]);
  const query = useFindings(state.value);
  return (
    <section className="stack">
      <div className="toolbar-row">
        <h2>{t("console.findings.title")}</h2>
        <Filter
          legend={t("console.heads.status")}
          label={(value) => t(`console.findings.states.${value}`)}
          {...state}
        />
      </div>
      <Loaded query={query}>
        {(rows) => (
          <Table
            label={t("console.findings.title")}
            empty={t("console.findings.empty")}
            rows={rows}
            id={(row) => row.id}
            columns={[
              {
                head: t("console.heads.problem"),
                cell: ({ kind, detail, repaired_at }) => (
                  <>
                    {t(`console.faults.${kind}`)} <small lang="en">{detail}</small>
                    {repaired_at && (
                      <small>
                        {t("console.findings.repairTried")} <Time at={repaired_at} />
                      </small>
                    )}
                  </>
                ),
              },
              { head: t("console.heads.about"), cell: (row) => <Subject {...row} /> },
              { head: t("console.heads.since"), cell: (row) => <Time at={row.opened_at} /> },
              {
                head: t("console.heads.action"),
                look: "buttons",
                cell: (row) => !row.closed_at && <Remedies {...row} />,
              },
            ]}
          />
        )}
      </Loaded>
      <MoreButton query={query} />
    </section>
  );
}

function Subject({ order_no, user_id, subject }: Finding) {
  const link = order_no ? <OrderLink orderNo={order_no} /> : user_id && <UserLink userId={user_id} />;
  return (
    <>
      {link}
      {subject !== (order_no ?? user_id) && <small>{subject}</small>}
    </>
  );
}

function Remedies({ id, kind, repair, dismissed_at }: Finding) {
  const { t } = useTranslation();
  const request = (reason: string) => ({ params: { path: { id } }, body: { reason } });
  return (
    <div className="actions">
      {repair && (
        <Action
          label={t("console.findings.repair")}
          title={t(`console.faults.${kind}`)}
          done={t("console.findings.repairing")}
          send={(reason) => body(api.POST("/api/v1/admin/findings/{id}/repair", request(reason)))}
        >
          <p>{t(`console.findings.repairs.${repair}`)}</p>
        </Action>
      )}
      {!dismissed_at && (
        <Action
          look="quiet"
          label={t("console.findings.dismiss")}
          title={t(`console.faults.${kind}`)}
          done={t("console.findings.dismissed")}
          send={(reason) => body(api.POST("/api/v1/admin/findings/{id}/dismiss", request(reason)))}
        >
          <p>{t("console.findings.dismissText")}</p>
        </Action>
      )}
    </div>
  );
}
