import { useQuery } from "@tanstack/react-query";
import { Check, Gift } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { productsQuery, siteQuery } from "../api/queries";
import type { Product } from "../api/types";
import { useFormat } from "../i18n/format";
import { Page } from "../layout/Page";
import { Button } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";
import { Loaded, Message } from "../ui/states";
import { productName } from "./products";
import { useBuy } from "./useBuy";

export function PricingPage() {
  const { t } = useTranslation();
  const site = useQuery(siteQuery);
  return (
    <Loaded query={site}>
      {({ payment_methods }) =>
        payment_methods.length > 0 ? (
          <Prices />
        ) : (
          <Message icon={Gift} title={t("pricing.allFree")} text={t("pricing.allFreeText")} />
        )
      }
    </Loaded>
  );
}

function Prices() {
  const { t } = useTranslation();
  const products = useQuery(productsQuery);
  return (
    <Page title={t("pricing.title")} lead={t("pricing.lead")}>
      <Loaded query={products}>{(items) => <Catalogue products={items} />}</Loaded>
      <p className="aside">{t("pricing.exportRule")}</p>
    </Page>
  );
}

function Catalogue({ products }: { products: Product[] }) {
  const { t } = useTranslation();
  const format = useFormat();
  const buy = useBuy();
  const memberships = products.filter(({ kind }) => kind === "membership");
  const extras = products.filter(({ kind }) => kind !== "membership");
  const buyButton = (product: Product) => (
    <Button
      look={product.kind === "membership" ? "primary" : "plain"}
      aria-label={t("pricing.buyNamed", { name: productName(t, product) })}
      busy={buy.isPending && buy.variables === product.sku}
      onClick={() => buy.run(product.sku)}
    >
      {t("pricing.buy")}
    </Button>
  );
  return (
    <>
      <ErrorNotice error={buy.error} />
      <div className="plans">
        <Plan
          name={t("pricing.free")}
          price={products[0] ? format.money({ ...products[0].price, amount: 0 }) : ""}
          points={[t("pricing.freeEditor"), t("pricing.freeExports"), t("pricing.freeFormats")]}
        >
          <Link className="button plain" to="/resumes">
            {t("landing.start")}
          </Link>
        </Plan>
        {memberships.map((product) => (
          <Plan
            key={product.sku}
            name={productName(t, product)}
            price={format.money(product.price)}
            points={[
              t("pricing.templatesFor", { count: product.grants.days }),
              t("pricing.exportsKept", { count: product.grants.exports }),
              t("pricing.noRenewal"),
            ]}
          >
            {buyButton(product)}
          </Plan>
        ))}
      </div>
      <div className="extras">
        {extras.map((product) => (
          <section key={product.sku} className="card extra">
            <div>
              <h2>{productName(t, product)}</h2>
              <p>{t(product.kind === "top_up" ? "pricing.topUpText" : "pricing.packText")}</p>
            </div>
            <strong>{format.money(product.price)}</strong>
            {buyButton(product)}
          </section>
        ))}
      </div>
    </>
  );
}

interface PlanProps {
  name: string;
  price: string;
  points: string[];
  children: ReactNode;
}

function Plan({ name, price, points, children }: PlanProps) {
  return (
    <section className="card plan">
      <h2>{name}</h2>
      <p className="price">{price}</p>
      <ul>
        {points.map((point) => (
          <li key={point}>
            <Check /> {point}
          </li>
        ))}
      </ul>
      {children}
    </section>
  );
}
