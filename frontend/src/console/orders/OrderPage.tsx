import { useQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useParams } from "react-router";

import { api, body } from "../../api/client";
import { useFormat } from "../../i18n/format";
import { Page } from "../../layout/Page";
import { Loaded } from "../../ui/states";
import { Action } from "../parts/Action";
import { Status, UserLink } from "../parts/cells";
import type { ConsoleOrder, OrderStory } from "../types";
import { Timeline } from "./Timeline";

const POLL_MS = 3000;

export function OrderPage() {
  const { t } = useTranslation();
  const { orderNo = "" } = useParams();
  const story = useQuery({
    queryKey: ["console", "order", orderNo],
    queryFn: () =>
      body(api.GET("/api/v1/admin/orders/{order_no}", { params: { path: { order_no: orderNo } } })),
    refetchInterval: ({ state }) => Boolean(state.data) && POLL_MS,
  });
  return (
    <Page title={t("console.order.title")} lead={orderNo}>
      <Loaded query={story}>
        {(data) => (
          <div className="story">
            <Summary {...data} />
            <section className="card stack">
              <h2>{t("console.order.timeline")}</h2>
              <Timeline entries={data.timeline} />
            </section>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Summary({ order, phone, timeline }: OrderStory) {
  const { t } = useTranslation();
  const format = useFormat();
  const fact = (label: string, value: ReactNode) =>
    value && (
      <>
        <dt>{label}</dt>
        <dd>{value}</dd>
      </>
    );
  return (
    <section className="card stack">
      <div className="card-head">
        <p className="price">{format.money(order.total)}</p>
        <span role="status">
          <Status status={order.status} />
        </span>
      </div>
      <dl className="facts">
        {fact(t("console.heads.product"), order.sku)}
        {fact(t("console.order.phone"), phone)}
        {fact(t("console.heads.account"), <UserLink userId={order.user_id} />)}
        {fact(t("orders.paidWith"), order.payment_method && t(`console.methods.${order.payment_method}`))}
        {fact(t("console.order.receipt"), order.receipt_no)}
      </dl>
      {order.status === "paid" && (
        <Refund order={order} used={timeline.filter(({ kind }) => kind === "export_used").length} />
      )}
    </section>
  );
}

function Refund({ order: { order_no, total }, used }: { order: ConsoleOrder; used: number }) {
  const { t } = useTranslation();
  const amount = useFormat().money(total);
  return (
    <Action
      danger
      icon={Undo2}
      label={t("console.order.refund")}
      title={t("refund.title")}
      confirm={t("refund.confirm", { amount })}
      done={t("console.order.refundStarted")}
      send={(reason, key) =>
        body(
          api.POST("/api/v1/admin/orders/{order_no}/refunds", {
            params: { path: { order_no }, header: { "Idempotency-Key": key } },
            body: { reason },
          }),
        )
      }
    >
      <p>{t("console.order.refundText", { amount })}</p>
      {used > 0 && <strong>{t("console.order.used", { count: used })}</strong>}
    </Action>
  );
}
