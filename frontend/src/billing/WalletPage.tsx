import { useQuery } from "@tanstack/react-query";
import { ChevronRight, Plus, Wallet } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { api, body } from "../api/client";
import { productsQuery } from "../api/queries";
import { usePagedList } from "../api/usePagedList";
import { useFormat } from "../i18n/format";
import { Page } from "../layout/Page";
import { Button } from "../ui/Button";
import { MoreButton } from "../ui/MoreButton";
import { ErrorNotice } from "../ui/Notice";
import { Loaded, Message } from "../ui/states";
import { walletQuery } from "./requests";
import { useBuy } from "./useBuy";

const POLL_MS = 5000;

export function WalletPage() {
  const { t } = useTranslation();
  const format = useFormat();
  // A top-up or a refund reaches the wallet a moment after its order says so.
  const wallet = useQuery({ ...walletQuery, refetchInterval: POLL_MS });
  return (
    <Page width="medium" title={t("nav.wallet")} lead={t("wallet.lead")}>
      <Loaded query={wallet}>
        {({ balance, frozen }) => (
          <>
            <section className="card wallet" aria-label={t("wallet.balance")}>
              <div>
                <small>{t("wallet.balance")}</small>
                <p className="price">{format.money(balance)}</p>
                {frozen.amount > 0 && <small>{t("wallet.frozen", { amount: format.money(frozen) })}</small>}
              </div>
              <TopUps />
            </section>
            <h2>{t("wallet.statement")}</h2>
            <Statement total={balance.amount + frozen.amount} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function TopUps() {
  const { t } = useTranslation();
  const format = useFormat();
  const buy = useBuy();
  const products = useQuery(productsQuery);
  return (
    <>
      <div className="actions">
        {products.data
          ?.filter(({ kind, stock_left }) => kind === "top_up" && stock_left === null)
          .map((product) => (
            <Button
              key={product.sku}
              look="primary"
              icon={Plus}
              busy={buy.isPending && buy.variables.sku === product.sku}
              onClick={() => buy.run(product)}
            >
              {t("wallet.add", { amount: format.money(product.price) })}
            </Button>
          ))}
      </div>
      <ErrorNotice error={buy.error ?? products.error} />
    </>
  );
}

/** Read again whenever the wallet's total changes. */
function Statement({ total }: { total: number }) {
  const { t } = useTranslation();
  const format = useFormat();
  const query = usePagedList(
    ["movements", total],
    (cursor) => body(api.GET("/api/v1/wallet/movements", { params: { query: { cursor } } })),
    { gcTime: 0 },
  );
  return (
    <>
      <Loaded query={query}>
        {(movements) =>
          movements.length > 0 ? (
            <ul className="card orders">
              {movements.map(({ id, kind, order_no, amount, created_at }) => (
                <li key={id}>
                  <Link to={`/checkout/${order_no}`}>
                    <span className="order-name">
                      {t(`wallet.kinds.${kind}`)} <small>{format.time(created_at)}</small>
                    </span>
                    <strong className={amount.amount > 0 ? "gain" : undefined}>
                      {amount.amount > 0 && "+"}
                      {format.money(amount)}
                    </strong>
                    <ChevronRight />
                  </Link>
                </li>
              ))}
            </ul>
          ) : (
            <Message icon={Wallet} title={t("wallet.empty")} text={t("wallet.emptyText")} />
          )
        }
      </Loaded>
      <MoreButton query={query} />
    </>
  );
}
