import type { Currency, Money, Order, PaymentMethod, Product } from "../api/types";

const accepts = (method: PaymentMethod, currency: Currency) => method === "stripe" || currency === "CNY";

/** A phone cannot scan its own screen. Inside WeChat itself, though, H5 links do not open. */
const suitsH5 = () =>
  matchMedia("(pointer: coarse)").matches && !navigator.userAgent.includes("MicroMessenger");

/** The site's ways to pay that fit this order and this device, with one form of WeChat Pay at most. */
export function methodsFor({ kind, total }: Order, offered: PaymentMethod[]): PaymentMethod[] {
  const wechat = suitsH5() && offered.includes("wechat_h5") ? "wechat_h5" : "wechat";
  return ([wechat, "stripe", "wallet"] as const).filter(
    (method) =>
      offered.includes(method) &&
      accepts(method, total.currency) &&
      !(method === "wallet" && kind === "top_up"),
  );
}

export const payablePrices = ({ prices }: Product, offered: PaymentMethod[]): Money[] =>
  prices.filter(({ currency }) => offered.some((method) => accepts(method, currency)));
