import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { Page } from "../layout/Page";
import { Notice } from "../ui/Notice";
import { Loaded } from "../ui/states";
import { Action } from "./parts/Action";
import { Badge } from "./parts/cells";
import { Table } from "./parts/Table";
import type { CacheInstance } from "./types";
import { term } from "./wording";

/** A render's key is a long hash, of which the start is enough to tell rows apart. */
const SHOWN_OF_KEY = 16;

export function CachesPage() {
  const { t } = useTranslation();
  const query = useQuery({
    queryKey: ["console", "caches"],
    queryFn: () => body(api.GET("/api/v1/admin/caches")),
  });
  return (
    <Page title={t("console.caches.title")} lead={t("console.caches.lead")}>
      <Loaded query={query}>
        {({ items }) =>
          items.map((instance) => <Instance key={instance.service + instance.address} {...instance} />)
        }
      </Loaded>
      <div className="actions">
        <Action
          label={t("console.caches.purge")}
          title={t("console.caches.purgeTitle")}
          done={t("console.caches.purged")}
          send={(reason) => body(api.POST("/api/v1/admin/caches/purge", { body: { reason } }))}
        >
          <p>{t("console.caches.purgeText")}</p>
        </Action>
      </div>
    </Page>
  );
}

function Instance({ service, address, keys }: CacheInstance) {
  const { t, i18n } = useTranslation();
  const name = address === "local" ? term(t, service) : `${term(t, service)} · ${address}`;
  const kilobytes = new Intl.NumberFormat(i18n.language, {
    style: "unit",
    unit: "kilobyte",
    maximumFractionDigits: 1,
  });
  return (
    <section className="stack">
      <h2>{name}</h2>
      {keys ? (
        <Table
          label={name}
          empty={t("console.caches.empty")}
          rows={keys}
          id={(row) => row.cache + row.key}
          columns={[
            {
              head: t("console.caches.key"),
              cell: (row) => `${row.cache}:${row.key.slice(0, SHOWN_OF_KEY)}`,
            },
            {
              head: t("console.caches.handling"),
              cell: ({ hot, parts }) => (
                <>
                  {hot && <Badge tone="waiting">{t("console.caches.hot")}</Badge>}
                  {parts > 1 && <small>{t("console.caches.split", { parts })}</small>}
                </>
              ),
            },
            {
              head: t("console.caches.size"),
              look: "number",
              cell: (row) => kilobytes.format(row.bytes / 1024),
            },
            { head: t("console.caches.reads"), look: "number", cell: (row) => row.reads_a_minute },
          ]}
        />
      ) : (
        <Notice tone="error">{t("console.caches.silent")}</Notice>
      )}
    </section>
  );
}
