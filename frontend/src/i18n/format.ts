import type { Money } from "../api/types";
import { useLanguage } from ".";

export function useFormat() {
  const language = useLanguage();
  return {
    date: (time: string) => new Date(time).toLocaleDateString(language, { dateStyle: "long" }),
    time: (time: string) =>
      new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" }),
    money: ({ amount, currency }: Money) => {
      const format = new Intl.NumberFormat(language, {
        style: "currency",
        currency,
        // The yuan and the yen share a sign.
        currencyDisplay: currency === "JPY" ? "code" : "narrowSymbol",
        trailingZeroDisplay: "stripIfInteger",
      });
      // Amounts are in minor units, of which the yuan has a hundred and the yen one.
      return format.format(amount / 10 ** (format.resolvedOptions().maximumFractionDigits ?? 0));
    },
  };
}
