import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { siteQuery } from "../api/queries";
import type { Order, PaymentMethod } from "../api/types";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Loaded } from "../ui/states";
import { useNow } from "../ui/useNow";
import { departureFrom } from "./departure";
import { HostedPayment } from "./HostedPayment";
import { methodsFor } from "./methods";
import { orderQuery } from "./requests";
import { WalletPayment } from "./WalletPayment";
import { WechatPayment } from "./WechatPayment";

/** An unpaid order: the ways to pay it, and the way out. */
export function Payment({ order }: { order: Order }) {
  const site = useQuery(siteQuery);
  return (
    <div className="checkout-pay">
      <Loaded query={site}>
        {({ payment_methods }) => <Methods order={order} methods={methodsFor(order, payment_methods)} />}
      </Loaded>
      <Cancel order={order} />
    </div>
  );
}

function Methods({ order, methods }: { order: Order; methods: PaymentMethod[] }) {
  const { t } = useTranslation();
  const [tried] = useState(() => departureFrom(order.order_no)?.method);
  const [chosen, choose] = useState(tried);
  const method = methods.find((each) => each === chosen) ?? methods[0];
  return (
    <div className="payment">
      {/* A buyer can be back before the provider's word is, and must not be invited to pay twice. */}
      {tried && <Notice>{t("checkout.returned")}</Notice>}
      {method && methods.length > 1 && (
        <Choice
          legend={t("checkout.method")}
          look="segments"
          options={methods.map((value) => ({ value, label: t(`methods.${value}`) }))}
          value={method}
          onChange={choose}
        />
      )}
      {method === "wechat" && <WechatPayment order={order} />}
      {(method === "wechat_h5" || method === "stripe") && (
        <HostedPayment key={method} order={order} method={method} />
      )}
      {method === "wallet" && <WalletPayment order={order} />}
      {!method && <Notice tone="warning">{t("problems.currency-not-accepted")}</Notice>}
    </div>
  );
}

function Cancel({ order: { order_no, expires_at } }: { order: Order }) {
  const { t } = useTranslation();
  const queryClient = useQueryClient();
  const minutesLeft = Math.ceil((Date.parse(expires_at) - useNow()) / 60_000);
  const cancel = useAction(async () => {
    await body(api.POST("/api/v1/orders/{order_no}/cancel", { params: { path: { order_no } } }));
    await queryClient.invalidateQueries(orderQuery(order_no));
  });
  return (
    <div className="checkout-foot">
      <ErrorNotice error={cancel.error} />
      <small>{minutesLeft > 0 && t("checkout.minutesLeft", { count: minutesLeft })}</small>
      <Button look="quiet" busy={cancel.isPending} onClick={() => cancel.run()}>
        {t("checkout.cancel")}
      </Button>
    </div>
  );
}
