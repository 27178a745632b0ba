import type { Currency, Money } from "../api/types";

export const DECIMALS: Record<Currency, number> = { CNY: 2, USD: 2, EUR: 2, GBP: 2, JPY: 0 };

/** The server's limit, in minor units. */
const MAX_AMOUNT = 99_999_999;

/**
 * Reads a price in major units by its digits alone, as 19.99 × 100 is not 1999 in floating point.
 * Takes `29`, `¥ 29.9`, `4,99`, `1,299.00` and full-width digits. Null if it is no price, or if it
 * could be two: `1,299` alone is 1299 to some and 1.299 to others.
 */
export function parsePrice(typed: string, currency: Currency): Money | null {
  const decimals = DECIMALS[currency];
  const text = typed
    .normalize("NFKC")
    .replace("。", ".")
    .replace(/^\s*[¥$€£]|[元円€]\s*$/g, "")
    .trim();
  const grouped = /^\d{1,3}(,\d{3})+(\.\d+)?$/.test(text) && (decimals === 0 || text.includes("."));
  const parts = /^(\d*)(?:[.,](\d*))?$/.exec(grouped ? text.replaceAll(",", "") : text);
  const [, whole = "", fraction = ""] = parts ?? [];
  const amount = Number(whole + fraction.padEnd(decimals, "0"));
  return fraction.length <= decimals && amount >= 1 && amount <= MAX_AMOUNT ? { amount, currency } : null;
}

/** The text that `parsePrice` reads back as this price. */
export function priceText({ amount, currency }: Money): string {
  const decimals = DECIMALS[currency];
  const digits = String(amount).padStart(decimals + 1, "0");
  return decimals > 0 ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits;
}

/** A whole number from 0 to `max`, or null. */
export function parseCount(typed: string, max: number): number | null {
  const text = typed.normalize("NFKC").trim();
  const count = Number(text.replaceAll(",", ""));
  return /^(\d+|\d{1,3}(,\d{3})+)$/.test(text) && count <= max ? count : null;
}
