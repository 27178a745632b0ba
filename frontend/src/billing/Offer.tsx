import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { slugOf } from "../api/problem";
import type { Product } from "../api/types";
import { useFormat } from "../i18n/format";
import { Button } from "../ui/Button";
import { describeGrants, productName } from "./products";
import type { Buying } from "./useBuy";

/** A product of which there are only so many, one a person. */
export function Offer({ product, buy }: { product: Product; buy: Buying }) {
  const { t } = useTranslation();
  const format = useFormat();
  const name = productName(t, product);
  const left = product.stock_left ?? 0;
  const pressed = buy.variables?.sku === product.sku;
  return (
    <section
      className={left > 0 ? "card extra offer" : "card extra"}
      aria-label={t("offers.named", { name })}
    >
      <div>
        <span className={left > 0 ? "badge pending" : "badge"}>
          {left > 0 ? t("offers.left", { count: left }) : t("offers.soldOut")}
        </span>
        <h2>{name}</h2>
        <p>
          {product.kind === "membership" && `${describeGrants(t, product.grants)} · `}
          {t("offers.rule")}
        </p>
      </div>
      <strong>{format.money(product.price)}</strong>
      {pressed && slugOf(buy.error) === "offer-already-taken" ? (
        <Link className="button plain" to="/orders">
          {t("offers.seeOrders")}
        </Link>
      ) : (
        left > 0 && (
          <Button
            look="primary"
            aria-label={t("offers.buyNamed", { name })}
            busy={pressed && buy.isPending}
            onClick={() => buy.run(product)}
          >
            {t("pricing.buy")}
          </Button>
        )
      )}
    </section>
  );
}
