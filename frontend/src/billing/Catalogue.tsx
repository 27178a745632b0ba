import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import type { Currency, Product } from "../api/types";
import { useFormat } from "../i18n/format";
import { Button } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";
import { Offer } from "./Offer";
import { productName } from "./products";
import { useBuy } from "./useBuy";

export function Catalogue({ products, currency }: { products: Product[]; currency: Currency }) {
  const { t } = useTranslation();
  const format = useFormat();
  const buy = useBuy();
  const offers = products.filter(({ stock_left }) => stock_left !== null);
  const lasting = products.filter(({ stock_left }) => stock_left === null);
  const memberships = lasting.filter(({ kind }) => kind === "membership");
  const extras = lasting.filter(({ kind }) => kind !== "membership");
  const buyButton = (product: Product) => (
    <Button
      look={product.kind === "membership" ? "primary" : "plain"}
      aria-label={t("pricing.buyNamed", { name: productName(t, product) })}
      busy={buy.isPending && buy.variables.sku === product.sku}
      onClick={() => buy.run(product)}
    >
      {t("pricing.buy")}
    </Button>
  );
  return (
    <>
      {buy.error && (
        <div className="pinned">
          <ErrorNotice error={buy.error} />
        </div>
      )}
      {offers.length > 0 && (
        <div className="extras">
          {offers.map((product) => (
            <Offer key={product.sku} product={product} buy={buy} />
          ))}
        </div>
      )}
      <div className="plans">
        <Plan
          name={t("pricing.free")}
          price={format.money({ currency, amount: 0 })}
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
