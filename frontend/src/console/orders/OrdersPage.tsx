import { useTranslation } from "react-i18next";

import { api, body } from "../../api/client";
import { useFormat } from "../../i18n/format";
import { Page } from "../../layout/Page";
import { MoreButton } from "../../ui/MoreButton";
import { Loaded } from "../../ui/states";
import { OrderLink, Status, Time } from "../parts/cells";
import { Filter, useFilter } from "../parts/Filter";
import { Table } from "../parts/Table";
import { usePages } from "../parts/usePages";
import type { ConsoleOrder } from "../types";

export function OrdersPage() {
  const { t } = useTranslation();
  const filter = useFilter("status", ["all", "pending", "paid", "refunding", "refunded", "closed"]);
  const status = filter.value === "all" ? undefined : filter.value;
  const query = usePages(["orders", status], (cursor) =>
    body(api.GET("/api/v1/admin/orders", { params: { query: { cursor, status } } })),
  );
  return (
    <Page title={t("console.orders.title")}>
      <Filter
        legend={t("console.heads.status")}
        label={(value) => t(`console.orders.statuses.${value}`)}
        {...filter}
      />
      <Loaded query={query}>{(orders) => <OrderTable orders={orders} />}</Loaded>
      <MoreButton query={query} />
    </Page>
  );
}

export function OrderTable({ orders }: { orders: ConsoleOrder[] }) {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <Table
      label={t("console.orders.title")}
      empty={t("console.orders.empty")}
      rows={orders}
      id={(order) => order.order_no}
      columns={[
        { head: t("console.heads.order"), cell: (order) => <OrderLink orderNo={order.order_no} /> },
        { head: t("orders.placed"), cell: (order) => <Time at={order.created_at} /> },
        { head: t("console.heads.product"), cell: (order) => order.sku },
        {
          head: t("orders.paidWith"),
          cell: ({ payment_method }) => payment_method && t(`console.methods.${payment_method}`),
        },
        { head: t("console.heads.status"), cell: (order) => <Status status={order.status} /> },
        { head: t("console.heads.amount"), look: "number", cell: (order) => format.money(order.total) },
      ]}
    />
  );
}
