import { useTranslation } from "react-i18next";
import { useSearchParams } from "react-router";

import { Problem } from "../api/problem";
import type { Order } from "../api/types";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";
import { departureFrom, rememberDeparture } from "./departure";
import { openPayment } from "./requests";

/** Paying on the provider's own page, which leads back to this one. */
export function HostedPayment({ order, method }: { order: Order; method: "stripe" | "wechat_h5" }) {
  const { t } = useTranslation();
  const orderNo = order.order_no;
  const resume = useSearchParams()[0].get("resume") ?? departureFrom(orderNo)?.resume ?? null;
  // The link is fetched at the press, because WeChat's lasts only five minutes.
  const leave = useAction(async () => {
    const { checkout_url } = await openPayment(orderNo, method);
    if (!checkout_url) throw new Problem(409, "order-not-payable");
    rememberDeparture({ orderNo, method, resume });
    location.assign(checkout_url);
  });
  return (
    <>
      <h2>{t(`checkout.${method}.title`)}</h2>
      <p>{t(`checkout.${method}.text`)}</p>
      <Button large look="primary" busy={leave.isPending} onClick={() => leave.run()}>
        {t(`checkout.${method}.go`)}
      </Button>
      <ErrorNotice error={leave.error} />
    </>
  );
}
