import { useQuery } from "@tanstack/react-query";
import { Clock, Hourglass, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, useLocation, useParams } from "react-router";

import type { Order } from "../api/types";
import { useFormat } from "../i18n/format";
import { Page } from "../layout/Page";
import { Loaded, Message } from "../ui/states";
import { Paid } from "./Paid";
import { Payment } from "./Payment";
import { productName } from "./products";
import { ReceiptButton } from "./ReceiptButton";
import { orderQuery } from "./requests";

const POLL_MS = 1500;

export function CheckoutPage() {
  const { t } = useTranslation();
  const { orderNo = "" } = useParams();
  const query = useQuery({
    ...orderQuery(orderNo),
    refetchInterval: ({ state: { data } }) =>
      (data?.status === "pending" || data?.status === "refunding") && POLL_MS,
  });
  const settled = query.data && query.data.status !== "pending";
  return (
    <Page width="medium" title={t(settled ? "checkout.order" : "checkout.title")}>
      <Loaded query={query}>
        {(order) => (
          <div className="card checkout">
            <Summary order={order} />
            <Progress order={order} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Summary({ order }: { order: Order }) {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <div className="checkout-order">
      <h2>{productName(t, order)}</h2>
      <p className="price">{format.money(order.total)}</p>
      <dl>
        <dt>{t("orders.number")}</dt>
        <dd>{order.order_no}</dd>
        <dt>{t("orders.placed")}</dt>
        <dd>{format.time(order.created_at)}</dd>
        {order.payment_method && (
          <>
            <dt>{t("orders.paidWith")}</dt>
            <dd>{t(`methods.${order.payment_method}`)}</dd>
          </>
        )}
      </dl>
      {order.receipt_no && <ReceiptButton orderNo={order.order_no} />}
    </div>
  );
}

const ICONS = { closed: Clock, refunding: Hourglass, refunded: Undo2 };

function Progress({ order }: { order: Order }) {
  const { t } = useTranslation();
  const { search } = useLocation();
  const { status } = order;
  if (status === "pending") return <Payment order={order} />;
  if (status === "paid") return <Paid order={order} />;
  return (
    <Message icon={ICONS[status]} title={t(`orders.status.${status}`)} text={t(`checkout.${status}`)}>
      {status === "refunding" ? (
        <progress aria-label={t("orders.status.refunding")} />
      ) : (
        <Link className="button plain" to={`/pricing${search}`}>
          {t("common.seePlans")}
        </Link>
      )}
    </Message>
  );
}
