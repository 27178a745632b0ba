import { useQueryClient } from "@tanstack/react-query";
import { useLocation, useNavigate } from "react-router";

import { api, body } from "../api/client";
import { slugOf } from "../api/problem";
import { productsQuery } from "../api/queries";
import type { Product } from "../api/types";
import { useAction, useIntents } from "../api/useAction";
import { useSignedIn } from "../session/session";

const newOrderToken = async () => (await body(api.POST("/api/v1/order-tokens"))).token;

export type Buying = ReturnType<typeof useBuy>;

/** Places one order at the product's `price`, however often the button is pressed, and opens its checkout. */
export function useBuy() {
  const navigate = useNavigate();
  const queryClient = useQueryClient();
  const { search } = useLocation();
  const signedIn = useSignedIn();
  const withToken = useIntents(newOrderToken);

  const place = ({ sku, price: { currency } }: Product) =>
    withToken([sku, currency], (token) =>
      body(
        api.POST("/api/v1/orders", {
          params: { header: { "Idempotency-Key": token } },
          body: { sku, currency },
        }),
      ),
    );

  return useAction(async (product: Product) => {
    if (!signedIn) return navigate(`/sign-up?next=${encodeURIComponent(`/pricing${search}`)}`);
    const order = await place(product).catch((error: unknown) => {
      // The token expired unused, which proves that it made no order.
      if (slugOf(error) === "invalid-order-token") return place(product);
      if (slugOf(error) === "sold-out") void queryClient.invalidateQueries(productsQuery);
      throw error;
    });
    return navigate(`/checkout/${order.order_no}${search}`);
  });
}
