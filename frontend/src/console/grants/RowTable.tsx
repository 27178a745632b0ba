import { useTranslation } from "react-i18next";

import { describeGrants } from "../../billing/products";
import { Badge, UserLink } from "../parts/cells";
import { Table } from "../parts/Table";
import type { BulkGrantRow } from "../types";

const TONES = { pending: "waiting", granted: "good", refused: "bad" } as const;

export function RowTable({ rows }: { rows: BulkGrantRow[] }) {
  const { t } = useTranslation();
  return (
    <Table
      label={t("console.grants.rows")}
      empty={t("console.grants.noRows")}
      // Two files of one batch can share a line number.
      rows={rows.map((row, place) => ({ ...row, place }))}
      id={(row) => row.place}
      columns={[
        { head: t("console.grants.line"), cell: (row) => row.line },
        {
          head: t("console.grants.recipient"),
          cell: ({ recipient }) => recipient && <span className="code">{recipient}</span>,
        },
        { head: t("console.heads.account"), cell: ({ user_id }) => user_id && <UserLink userId={user_id} /> },
        { head: t("console.heads.gives"), cell: (row) => describeGrants(t, row) },
        {
          head: t("console.heads.result"),
          cell: ({ state, refusal, detail }) => (
            <>
              <Badge tone={TONES[state]}>{t(`console.grants.states.${state}`)}</Badge>{" "}
              {refusal && t(`console.grants.refusals.${refusal}`)}
              <small lang="en">{detail}</small>
            </>
          ),
        },
      ]}
    />
  );
}
