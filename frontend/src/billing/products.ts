import type { TFunction } from "i18next";

import type { Product } from "../api/types";

/** The operator can change the catalogue, so a name comes from what the product gives. */
export function productName(t: TFunction, { kind, grants }: Pick<Product, "kind" | "grants">): string {
  if (kind === "top_up") return t("products.topUp");
  if (kind === "exports") return t("products.exports", { count: grants.exports });
  if (grants.days === 30 || grants.days === 31) return t("products.month");
  if (grants.days === 365 || grants.days === 366) return t("products.year");
  return t("products.days", { count: grants.days });
}

export function describeGrants(t: TFunction, { days, exports }: Product["grants"]): string {
  const parts = [
    days > 0 && t("products.grantDays", { count: days }),
    exports > 0 && t("products.exports", { count: exports }),
  ];
  return parts.filter(Boolean).join(" + ");
}

export const isMember = (until: string | null | undefined) => Date.parse(until ?? "") > Date.now();
