import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import type { Order } from "../api/types";
import { useAction } from "../api/useAction";
import { useFormat } from "../i18n/format";
import { Button } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";
import { Loaded } from "../ui/states";
import { openPayment, orderQuery, walletQuery } from "./requests";

export function WalletPayment({ order: { order_no, total } }: { order: Order }) {
  const { t } = useTranslation();
  const format = useFormat();
  const queryClient = useQueryClient();
  const wallet = useQuery(walletQuery);
  const pay = useAction(async () => {
    await openPayment(order_no, "wallet");
    await queryClient.invalidateQueries(orderQuery(order_no));
  });
  return (
    <Loaded query={wallet}>
      {({ balance }) => (
        <>
          <h2>{t("checkout.balance", { balance: format.money(balance) })}</h2>
          {balance.amount >= total.amount ? (
            <Button large look="primary" busy={pay.isPending} onClick={() => pay.run()}>
              {t("checkout.payFromWallet", { amount: format.money(total) })}
            </Button>
          ) : (
            <>
              <p>
                {t("checkout.short", {
                  amount: format.money({ ...total, amount: total.amount - balance.amount }),
                })}
              </p>
              <Link className="button plain" to="/wallet">
                {t("wallet.topUp")}
              </Link>
            </>
          )}
          <ErrorNotice error={pay.error} />
        </>
      )}
    </Loaded>
  );
}
