import type { TFunction } from "i18next";

import type { Currency, Money } from "../../api/types";
import { DECIMALS, parseCount, parsePrice, priceText } from "../amounts";
import type { ConsoleProduct } from "../types";

/** A product as typed into its form. */
export interface Draft extends Pick<ConsoleProduct, "sku" | "kind" | "on_sale"> {
  days: string;
  exports: string;
  prices: Partial<Record<Currency, string>>;
  /** Null unless it is a limited offer. */
  stock: string | null;
}

/** The server's limits. */
const MAX = { days: 3660, exports: 100_000, stock: 1_000_000_000 };

export const blank = (stock: Draft["stock"]): Draft => ({
  sku: "",
  kind: "membership",
  on_sale: true,
  days: "",
  exports: "",
  prices: {},
  stock,
});

export const draftOf = ({ sku, kind, on_sale, grants, prices, stock }: ConsoleProduct): Draft => ({
  sku,
  kind,
  on_sale,
  days: String(grants.days),
  exports: String(grants.exports),
  prices: Object.fromEntries(prices.map((price) => [price.currency, priceText(price)])),
  stock: stock === null ? null : String(stock),
});

export const currenciesOf = ({ kind }: Draft) =>
  kind === "top_up" ? (["CNY"] as const) : (Object.keys(DECIMALS) as Currency[]);

/** The product that a draft describes, and the first thing to correct in it. `taken` are other products' SKUs. */
export function readDraft(t: TFunction, draft: Draft, taken: string[]) {
  const objections: string[] = [];
  const count = (field: keyof typeof MAX, min: number) => {
    const value = parseCount(draft[field]?.trim() || "0", MAX[field]);
    if (value === null || value < min) {
      objections.push(
        t("console.product.badCount", { field: t(`console.product.${field}`), min, max: MAX[field] }),
      );
    }
    return value ?? 0;
  };
  const { kind, on_sale } = draft;
  const sku = draft.sku.trim().toLowerCase();
  if (!/^[a-z0-9-]{1,40}$/.test(sku)) objections.push(t("console.product.badSku"));
  // Saving replaces, so a new product under an old SKU would silently overwrite it.
  if (taken.includes(sku)) objections.push(t("console.product.skuTaken", { sku }));
  const grants = {
    days: kind === "membership" ? count("days", 1) : 0,
    exports: kind === "top_up" ? 0 : count("exports", kind === "exports" ? 1 : 0),
  };
  const prices: Money[] = [];
  for (const currency of currenciesOf(draft)) {
    const typed = draft.prices[currency]?.trim();
    if (!typed) continue;
    const price = parsePrice(typed, currency);
    const example = priceText({ amount: 1299 * 10 ** DECIMALS[currency], currency });
    if (price) prices.push(price);
    else objections.push(t("console.product.badPrice", { typed, currency, example }));
  }
  if (prices.length === 0) objections.push(t("console.product.noPrice"));
  const stock = draft.stock === null ? null : count("stock", draft.stock.trim() ? 0 : 1);
  return { sku, product: { kind, grants, prices, on_sale, stock }, objection: objections[0] };
}
