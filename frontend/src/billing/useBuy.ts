import { useLocation, useNavigate } from "react-router";

import { api, body } from "../api/client";
import { slugOf } from "../api/problem";
import { useAction, useIntents } from "../api/useAction";
import { useSignedIn } from "../session/session";

const newOrderToken = async () => (await body(api.POST("/api/v1/order-tokens"))).token;

/** Places one order for a product, however often the button is pressed, and opens its checkout. */
export function useBuy() {
  const navigate = useNavigate();
  const { search } = useLocation();
  const signedIn = useSignedIn();
  const withToken = useIntents(newOrderToken);

  const place = (sku: string) =>
    withToken(sku, (token) =>
      body(api.POST("/api/v1/orders", { params: { header: { "Idempotency-Key": token } }, body: { sku } })),
    );

  return useAction(async (sku: string) => {
    if (!signedIn) return navigate(`/sign-up?next=${encodeURIComponent(`/pricing${search}`)}`);
    const order = await place(sku).catch((error: unknown) => {
      // The token expired unused, which proves that it made no order.
      if (slugOf(error) === "invalid-order-token") return place(sku);
      throw error;
    });
    return navigate(`/checkout/${order.order_no}${search}`);
  });
}
