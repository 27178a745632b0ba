import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Wallet } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import type { Order } from "../api/types";
import { useAction } from "../api/useAction";
import { useFormat } from "../i18n/format";
import { Button } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";

/** Offered only when the balance covers the order. */
export function WalletPayment({ order: { order_no, kind, total } }: { order: Order }) {
  const { t } = useTranslation();
  const format = useFormat();
  const queryClient = useQueryClient();
  const balance = useQuery({
    queryKey: ["wallet"],
    queryFn: () => body(api.GET("/api/v1/wallet")),
    gcTime: 0,
  }).data?.balance;
  const pay = useAction(async () => {
    await body(
      api.POST("/api/v1/orders/{order_no}/payments", {
        params: { path: { order_no } },
        body: { method: "wallet" },
      }),
    );
    await queryClient.invalidateQueries({ queryKey: ["order", order_no] });
  });
  if (kind === "top_up" || balance?.currency !== total.currency || balance.amount < total.amount) return null;
  return (
    <div className="stack wallet-payment">
      <Button icon={Wallet} busy={pay.isPending} onClick={() => pay.run()}>
        {t("checkout.wallet", { balance: format.money(balance) })}
      </Button>
      <ErrorNotice error={pay.error} />
    </div>
  );
}
