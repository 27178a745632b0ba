import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import type { Order } from "../api/types";
import { useAction, useIntents } from "../api/useAction";
import { useFormat } from "../i18n/format";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ErrorNotice, Notice } from "../ui/Notice";
import { useNow } from "../ui/useNow";
import { orderQuery } from "./requests";

/** The foot of a paid order: until when it can be refunded, and why the last try failed. */
export function Refund({ order }: { order: Order }) {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow();
  const [confirming, setConfirming] = useState(false);
  const { refundable_until: until, refund_failure: failure } = order;
  return (
    <div className="checkout-foot">
      {failure && <Notice tone="warning">{t(`refund.failure.${failure}`)}</Notice>}
      {until && Date.parse(until) > now ? (
        <>
          <small>{t("refund.until", { time: format.time(until) })}</small>
          <Button look="quiet" onClick={() => setConfirming(true)}>
            {t("refund.ask")}
          </Button>
        </>
      ) : (
        <small>{t("problems.refund-window-over")}</small>
      )}
      {confirming && <Confirmation order={order} onClose={() => setConfirming(false)} />}
    </div>
  );
}

function Confirmation({ order, onClose }: { order: Order; onClose: () => void }) {
  const { t } = useTranslation();
  const amount = useFormat().money(order.total);
  const queryClient = useQueryClient();
  const withKey = useIntents();
  const { order_no } = order;
  const refund = useAction(async () => {
    const refunding = await withKey(order_no, (key) =>
      body(
        api.POST("/api/v1/orders/{order_no}/refunds", {
          params: { path: { order_no }, header: { "Idempotency-Key": key } },
        }),
      ),
    );
    queryClient.setQueryData(orderQuery(order_no).queryKey, refunding);
  });
  return (
    <Dialog title={t("refund.title")} onClose={onClose}>
      <p>{t(order.kind === "top_up" ? "refund.topUpText" : "refund.text", { amount })}</p>
      <ErrorNotice error={refund.error} />
      <div className="actions end">
        <Button onClick={onClose}>{t("refund.keep")}</Button>
        <Button look="danger" busy={refund.isPending} onClick={() => refund.run()}>
          {t("refund.confirm", { amount })}
        </Button>
      </div>
    </Dialog>
  );
}
