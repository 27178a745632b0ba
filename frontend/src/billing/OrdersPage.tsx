import { ChevronRight, ReceiptText } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { api, body } from "../api/client";
import type { Order } from "../api/types";
import { usePagedList } from "../api/usePagedList";
import { useFormat } from "../i18n/format";
import { Page } from "../layout/Page";
import { MoreButton } from "../ui/MoreButton";
import { Loaded, Message } from "../ui/states";
import { productName } from "./products";

export function OrdersPage() {
  const { t } = useTranslation();
  const query = usePagedList(["orders"], (cursor) =>
    body(api.GET("/api/v1/orders", { params: { query: { cursor } } })),
  );
  return (
    <Page width="medium" title={t("nav.orders")}>
      <Loaded query={query}>
        {(orders) =>
          orders.length > 0 ? (
            <ul className="card orders">
              {orders.map((order) => (
                <OrderRow key={order.order_no} order={order} />
              ))}
            </ul>
          ) : (
            <Message icon={ReceiptText} title={t("orders.empty")} text={t("orders.emptyText")}>
              <Link className="button plain" to="/pricing">
                {t("common.seePlans")}
              </Link>
            </Message>
          )
        }
      </Loaded>
      <MoreButton query={query} />
    </Page>
  );
}

function OrderRow({ order }: { order: Order }) {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <li>
      <Link to={`/checkout/${order.order_no}`}>
        <span className="order-name">
          {productName(t, order)} <small>{format.time(order.created_at)}</small>
        </span>
        <span className={`badge ${order.status}`}>{t(`orders.status.${order.status}`)}</span>
        <strong>{format.money(order.total)}</strong>
        <ChevronRight />
      </Link>
    </li>
  );
}
