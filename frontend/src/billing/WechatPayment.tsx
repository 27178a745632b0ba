import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { renderSVG } from "uqr";

import { useSite } from "../api/queries";
import { payInSandbox } from "../api/sandbox";
import type { Order } from "../api/types";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";
import { Loaded } from "../ui/states";
import { svgUrl } from "../ui/svgUrl";
import { openPayment } from "./requests";

export function WechatPayment({ order: { order_no } }: { order: Order }) {
  const { t } = useTranslation();
  const sandbox = useSite()?.sandbox;
  const payment = useQuery({
    queryKey: ["payment", order_no],
    queryFn: () => openPayment(order_no, "wechat"),
    staleTime: Infinity,
    gcTime: 0,
  });
  return (
    <>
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
            <p className="phone-only">{t("checkout.otherDevice")}</p>
            {sandbox && <SandboxPay paymentNo={payment_no} />}
          </>
        )}
      </Loaded>
    </>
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
