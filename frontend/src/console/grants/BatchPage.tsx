import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { useParams } from "react-router";

import { api, body } from "../../api/client";
import { Page } from "../../layout/Page";
import { MoreButton } from "../../ui/MoreButton";
import { Loaded } from "../../ui/states";
import { Figures } from "../parts/Figures";
import { Filter, useFilter } from "../parts/Filter";
import { usePages } from "../parts/usePages";
import type { BulkGrant } from "../types";
import { RowTable } from "./RowTable";
import { Upload } from "./Upload";

const POLL_MS = 1500;

export function BatchPage() {
  const { t } = useTranslation();
  const { id = "" } = useParams();
  const query = useQuery({
    queryKey: ["console", "batch", id],
    queryFn: () => body(api.GET("/api/v1/admin/bulk-grants/{id}", { params: { path: { id } } })),
    refetchInterval: ({ state }) => Boolean(state.data?.pending) && POLL_MS,
  });
  return (
    <Page title={t("console.grants.batch")} lead={query.data?.name}>
      <Loaded query={query}>{(batch) => <Batch {...batch} />}</Loaded>
    </Page>
  );
}

function Batch({ id, name, pending, granted, refused }: BulkGrant) {
  const { t } = useTranslation();
  const filter = useFilter("rows", ["all", "granted", "refused", "pending"]);
  const state = filter.value === "all" ? undefined : filter.value;
  const running = pending > 0;
  // The end changes the key, so the rows are read once more after the last has been given.
  const rows = usePages(
    ["rows", id, state, running],
    (cursor) =>
      body(
        api.GET("/api/v1/admin/bulk-grants/{id}/rows", {
          params: { path: { id }, query: { cursor, state } },
        }),
      ),
    running ? POLL_MS : undefined,
  );
  const [done, total] = [granted + refused, granted + refused + pending];
  return (
    <>
      <div>
        <p role="status">
          {t(running ? "console.grants.running" : "console.grants.finished", { done, total })}
        </p>
        <progress aria-label={t("console.grants.progress")} value={done} max={total} />
      </div>
      <Figures
        figures={[
          [t("console.grants.states.granted"), granted],
          [t("console.grants.states.refused"), refused],
          [t("console.grants.states.pending"), pending],
        ]}
      />
      {refused > 0 && <Upload key={id} batchName={name} />}
      <Filter
        legend={t("console.grants.rows")}
        label={(value) => t(`console.grants.states.${value}`)}
        {...filter}
      />
      <Loaded query={rows}>{(data) => <RowTable rows={data} />}</Loaded>
      <MoreButton query={rows} />
    </>
  );
}
