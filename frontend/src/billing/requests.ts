import { queryOptions } from "@tanstack/react-query";

import { api, body } from "../api/client";
import type { PaymentMethod } from "../api/types";

export const orderQuery = (order_no: string) =>
  queryOptions({
    queryKey: ["order", order_no],
    queryFn: () => body(api.GET("/api/v1/orders/{order_no}", { params: { path: { order_no } } })),
    gcTime: 0,
  });

export const walletQuery = queryOptions({
  queryKey: ["wallet"],
  queryFn: () => body(api.GET("/api/v1/wallet")),
  gcTime: 0,
});

/** Asking again returns the attempt that is already open. */
export const openPayment = (order_no: string, method: PaymentMethod) =>
  body(api.POST("/api/v1/orders/{order_no}/payments", { params: { path: { order_no } }, body: { method } }));
