import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { api, body } from "../api/client";
import type { Currency } from "../api/types";
import { useLanguage } from "../i18n";
import { useFormat } from "../i18n/format";
import { Page } from "../layout/Page";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Loaded } from "../ui/states";
import { deadLettersQuery, stuckSagasQuery, useFindings } from "./attention/queries";
import { BarChart } from "./parts/BarChart";
import { Figures } from "./parts/Figures";
import { Filter, useFilter } from "./parts/Filter";
import { daysAgo, utcOffsetMinutes } from "./period";
import type { Revenue } from "./types";

export function OverviewPage() {
  const { t } = useTranslation();
  const days = useFilter("days", ["7", "30", "90", "365"], "30");
  const revenue = useQuery({
    queryKey: ["console", "revenue", days.value],
    queryFn: () => {
      const query = { from: daysAgo(Number(days.value) - 1), utc_offset_minutes: utcOffsetMinutes() };
      return body(api.GET("/api/v1/admin/revenue", { params: { query } }));
    },
    placeholderData: keepPreviousData,
  });
  const [first = "CNY", ...others] = revenue.data?.totals.map((total) => total.currency) ?? [];
  const currency = useFilter("currency", [first, ...others]);
  return (
    <Page title={t("console.overview.title")}>
      <Health />
      <div className="toolbar-row">
        <Filter
          legend={t("console.overview.period")}
          label={(count) => t("console.overview.days", { days: count })}
          {...days}
        />
        {others.length > 0 && <Filter legend={t("pricing.currency")} label={String} {...currency} />}
      </div>
      <Loaded query={revenue}>{(data) => <Takings revenue={data} currency={currency.value} />}</Loaded>
      <small>{t("console.overview.rule")}</small>
    </Page>
  );
}

function Takings({ revenue: { totals, days }, currency }: { revenue: Revenue; currency: Currency }) {
  const { t } = useTranslation();
  const format = useFormat();
  const dates = new Intl.DateTimeFormat(useLanguage(), { dateStyle: "medium", timeZone: "UTC" });
  const money = (amount = 0) => format.money({ amount, currency });
  const chosen = (takings: Revenue["totals"]) => takings.find((each) => each.currency === currency);
  const bars = (value: (day: Revenue["days"][number]) => number) =>
    days.map((day) => ({ label: dates.format(new Date(day.date)), value: value(day) }));
  const sum = (key: "orders_paid" | "orders_placed") => days.reduce((total, day) => total + day[key], 0);
  return (
    <>
      <Figures
        figures={[
          [t("console.overview.net"), money(chosen(totals)?.net)],
          [t("console.overview.refunded"), money(chosen(totals)?.refunded)],
          [t("console.overview.paid"), sum("orders_paid")],
          [t("console.overview.placed"), sum("orders_placed")],
        ]}
      />
      <div className="charts">
        <BarChart
          title={t("console.overview.revenueChart", { currency })}
          bars={bars((day) => chosen(day.takings)?.net ?? 0)}
          show={money}
        />
        <BarChart
          title={t("console.overview.ordersChart")}
          bars={bars((day) => day.orders_paid)}
          show={String}
        />
      </div>
    </>
  );
}

/** All is well only when all three lists have been read, and are empty. */
function Health() {
  const { t } = useTranslation();
  const lists = [useFindings("open"), useQuery(deadLettersQuery), useQuery(stuckSagasQuery)];
  const error = lists.find((list) => list.error)?.error;
  if (lists.some(({ data }) => data?.length)) {
    const link = (
      <Link className="button plain" to="/console/attention">
        {t("console.overview.review")}
      </Link>
    );
    return (
      <Notice tone="warning" actions={link}>
        {t("console.overview.trouble")}
      </Notice>
    );
  }
  if (error) return <ErrorNotice error={error} />;
  return <Notice>{t(lists.every(({ data }) => data) ? "console.overview.well" : "common.loading")}</Notice>;
}
