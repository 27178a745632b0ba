import { useQuery } from "@tanstack/react-query";
import { Check, Clock, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, useLocation, useParams, useSearchParams } from "react-router";

import { api, body } from "../api/client";
import type { Order } from "../api/types";
import { useFormat } from "../i18n/format";
import { Page } from "../layout/Page";
import { Loaded, Message } from "../ui/states";
import { Holdings, holdingsQuery } from "./Holdings";
import { productName } from "./products";
import { WalletPayment } from "./WalletPayment";
import { WechatPayment } from "./WechatPayment";

const POLL_MS = 1500;

export function CheckoutPage() {
  const { t } = useTranslation();
  const format = useFormat();
  const { orderNo = "" } = useParams();
  const query = useQuery({
    queryKey: ["order", orderNo],
    queryFn: () => body(api.GET("/api/v1/orders/{order_no}", { params: { path: { order_no: orderNo } } })),
    refetchInterval: ({ state }) => state.data?.status === "pending" && POLL_MS,
    gcTime: 0,
  });
  return (
    <Page width="medium" title={t("checkout.title")}>
      <Loaded query={query}>
        {(order) => (
          <div className="card checkout">
            <div className="checkout-order">
              <h2>{productName(t, order)}</h2>
              <p className="price">{format.money(order.total)}</p>
              <dl>
                <dt>{t("orders.number")}</dt>
                <dd>{order.order_no}</dd>
                <dt>{t("orders.placed")}</dt>
                <dd>{format.time(order.created_at)}</dd>
              </dl>
            </div>
            <Progress order={order} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Progress({ order }: { order: Order }) {
  const { t } = useTranslation();
  const { search } = useLocation();
  switch (order.status) {
    case "pending":
      return (
        <div>
          <WechatPayment order={order} />
          <WalletPayment order={order} />
        </div>
      );
    case "paid":
      return <Paid order={order} />;
    default:
      return (
        <Message
          icon={order.status === "closed" ? Clock : Undo2}
          title={t(`orders.status.${order.status}`)}
          text={t(`checkout.${order.status}`)}
        >
          <Link className="button plain" to={`/pricing${search}`}>
            {t("common.seePlans")}
          </Link>
        </Message>
      );
  }
}

function Paid({ order }: { order: Order }) {
  const { t } = useTranslation();
  const resume = useSearchParams()[0].get("resume");
  // The grant follows the payment by a moment, or by as long as an outage lasts.
  const holdings = useQuery({
    ...holdingsQuery,
    refetchInterval: ({ state }) => (state.dataUpdateCount < 20 ? 1000 : 5000),
    gcTime: 0,
  });
  return (
    <Message icon={Check} title={t("orders.status.paid")} text={t("checkout.paid")}>
      <Loaded query={holdings}>
        {(data) =>
          order.kind === "membership" && !data.member_until ? (
            <p>{t("checkout.granting")}</p>
          ) : (
            <Holdings {...data} />
          )
        }
      </Loaded>
      <Link className="button primary" to={`/resumes/${encodeURIComponent(resume ?? "")}`}>
        {t(resume ? "checkout.backToResume" : "landing.open")}
      </Link>
    </Message>
  );
}
