import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { renderSVG } from "uqr";

import { api, body } from "../api/client";
import { useSite } from "../api/queries";
import { payInSandbox } from "../api/sandbox";
import type { Order } from "../api/types";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";
import { Loaded } from "../ui/states";
import { svgUrl } from "../ui/svgUrl";
import { useNow } from "../ui/useNow";

export function WechatPayment({ order: { order_no, expires_at } }: { order: Order }) {
  const { t } = useTranslation();
  const sandbox = useSite()?.sandbox;
  const minutesLeft = Math.ceil((Date.parse(expires_at) - useNow()) / 60_000);
  // A query, though a POST: asking again returns the attempt that is already open.
  const payment = useQuery({
    queryKey: ["payment", order_no],
    queryFn: () =>
      body(
        api.POST("/api/v1/orders/{order_no}/payments", {
          params: { path: { order_no } },
          body: { method: "wechat" },
        }),
      ),
    staleTime: Infinity,
    gcTime: 0,
  });
  return (
    <div className="payment">
      <h2>{t("checkout.scan")}</h2>
      <Loaded query={payment}>
        {({ payment_no, code_url }) => (
          <>
            {code_url && (
              <img
                className="qr"
                src={svgUrl(renderSVG(code_url, { ecc: "M", border: 4 }))}
                alt={t("checkout.qr")}
              />
            )}
            <p>{t("checkout.waiting")}</p>
            {minutesLeft > 0 && <p>{t("checkout.minutesLeft", { count: minutesLeft })}</p>}
            <p className="phone-only">{t("checkout.otherDevice")}</p>
            {sandbox && <SandboxPay paymentNo={payment_no} />}
          </>
        )}
      </Loaded>
    </div>
  );
}

function SandboxPay({ paymentNo }: { paymentNo: string }) {
  const { t } = useTranslation();
  const pay = useAction(() => payInSandbox(paymentNo));
  return (
    <>
      <Button look="primary" busy={pay.isPending || pay.isSuccess} onClick={() => pay.isSuccess || pay.run()}>
        {t("sandbox.pay")}
      </Button>
      <ErrorNotice error={pay.error} />
    </>
  );
}
