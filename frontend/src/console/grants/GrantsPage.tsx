import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { api, body } from "../../api/client";
import { Page } from "../../layout/Page";
import { MoreButton } from "../../ui/MoreButton";
import { Loaded } from "../../ui/states";
import { Time } from "../parts/cells";
import { Table } from "../parts/Table";
import { usePages } from "../parts/usePages";
import type { BulkGrant } from "../types";
import { Upload } from "./Upload";

export function GrantsPage() {
  const { t } = useTranslation();
  const query = usePages(["batches"], (cursor) =>
    body(api.GET("/api/v1/admin/bulk-grants", { params: { query: { cursor } } })),
  );
  const counts = (["granted", "refused", "pending"] as const).map((state) => ({
    head: t(`console.grants.states.${state}`),
    look: "number" as const,
    cell: (batch: BulkGrant) => batch[state],
  }));
  return (
    <Page title={t("console.grants.title")} lead={t("console.grants.lead")}>
      <Upload />
      <h2>{t("console.grants.batches")}</h2>
      <Loaded query={query}>
        {(batches) => (
          <Table
            label={t("console.grants.batches")}
            empty={t("console.grants.empty")}
            rows={batches}
            id={(batch) => batch.id}
            columns={[
              {
                head: t("console.grants.name"),
                cell: ({ id, name }) => <Link to={`/console/grants/${id}`}>{name}</Link>,
              },
              { head: t("console.heads.time"), cell: (batch) => <Time at={batch.created_at} /> },
              ...counts,
            ]}
          />
        )}
      </Loaded>
      <MoreButton query={query} />
    </Page>
  );
}
