import { Download } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { answer, api } from "../api/client";
import { saveFile } from "../api/saveFile";
import { useAction } from "../api/useAction";
import { Page } from "../layout/Page";
import { Button } from "../ui/Button";
import { Field, Form } from "../ui/Field";
import { ErrorNotice } from "../ui/Notice";
import { Filter, useFilter } from "./parts/Filter";
import { daysAgo, utcOffsetMinutes } from "./period";

export function DownloadsPage() {
  const { t } = useTranslation();
  const table = useFilter("table", ["orders", "refunds", "actions"]);
  const [from, setFrom] = useState(() => daysAgo(29));
  const [to, setTo] = useState(() => daysAgo(0));
  const download = useAction(() =>
    answer(
      api.GET("/api/v1/admin/exports/{table}", {
        params: { path: { table: table.value }, query: { from, to, utc_offset_minutes: utcOffsetMinutes() } },
        parseAs: "blob",
      }),
    ).then(saveFile),
  );
  return (
    <Page title={t("console.downloads.title")} lead={t("console.downloads.lead")}>
      <div className="card form-card">
        <Form onSubmit={() => download.run()}>
          <Filter
            legend={t("console.downloads.table")}
            label={(name) => t(`console.downloads.tables.${name}`)}
            {...table}
          />
          <div className="fields">
            <Field required type="date" label={t("console.downloads.from")} value={from} onChange={setFrom} />
            <Field required type="date" label={t("console.downloads.to")} value={to} onChange={setTo} />
          </div>
          <ErrorNotice error={download.error} />
          <Button type="submit" look="primary" icon={Download} busy={download.isPending}>
            {t("console.downloads.go")}
          </Button>
        </Form>
      </div>
    </Page>
  );
}
