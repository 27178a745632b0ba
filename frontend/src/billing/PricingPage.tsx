import { useQuery } from "@tanstack/react-query";
import { Gift } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { productsQuery, siteQuery } from "../api/queries";
import type { PaymentMethod, Product } from "../api/types";
import { Page } from "../layout/Page";
import { storage } from "../storage";
import { Choice } from "../ui/Choice";
import { Loaded, Message } from "../ui/states";
import { Catalogue } from "./Catalogue";
import { payablePrices } from "./methods";

const CURRENCY_KEY = "vitae.currency";
const STOCK_POLL_MS = 5000;

export function PricingPage() {
  const { t } = useTranslation();
  const site = useQuery(siteQuery);
  const products = useQuery({
    ...productsQuery,
    staleTime: 0,
    refetchInterval: ({ state }) =>
      Boolean(state.data?.some((each) => each.stock_left !== null)) && STOCK_POLL_MS,
  });
  return (
    <Loaded query={site}>
      {({ payment_methods }) =>
        payment_methods.length > 0 ? (
          <Page title={t("pricing.title")} lead={t("pricing.lead")}>
            <Loaded query={products}>
              {(items) => <Prices products={items} methods={payment_methods} />}
            </Loaded>
            <p className="aside">{t("pricing.exportRule")}</p>
          </Page>
        ) : (
          <Message icon={Gift} title={t("pricing.allFree")} text={t("pricing.allFreeText")} />
        )
      }
    </Loaded>
  );
}

function Prices({ products, methods }: { products: Product[]; methods: PaymentMethod[] }) {
  const { t } = useTranslation();
  const [chosen, choose] = useState(() => storage.read(CURRENCY_KEY));
  const currencies = [
    ...new Set(products.flatMap((product) => payablePrices(product, methods).map((price) => price.currency))),
  ];
  const currency = currencies.find((each) => each === chosen) ?? currencies[0] ?? "CNY";
  // A product that is not sold in the chosen currency keeps a price that it does have.
  const priced = products.flatMap((product) => {
    const prices = payablePrices(product, methods);
    const price = prices.find((each) => each.currency === currency) ?? prices[0];
    return price ? [{ ...product, price }] : [];
  });
  return (
    <>
      {currencies.length > 1 && (
        <div className="currencies">
          <Choice
            legend={t("pricing.currency")}
            hint={methods.includes("wechat") ? t("pricing.currencyHint") : undefined}
            look="segments"
            options={currencies.map((value) => ({ value, label: value }))}
            value={currency}
            onChange={(value) => {
              storage.write(CURRENCY_KEY, value);
              choose(value);
            }}
          />
        </div>
      )}
      <Catalogue products={priced} currency={currency} />
    </>
  );
}
