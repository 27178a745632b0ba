import { queryOptions } from "@tanstack/react-query";

import { api, body } from "../api/client";

export const signInsQuery = queryOptions({
  queryKey: ["sign-ins"],
  queryFn: async () => (await body(api.GET("/api/v1/me/sign-ins"))).items,
});

export const apiKeysQuery = queryOptions({
  queryKey: ["api-keys"],
  queryFn: async () => (await body(api.GET("/api/v1/me/api-keys"))).items,
});

export const erasurePlanQuery = queryOptions({
  queryKey: ["erasure-plan"],
  queryFn: () => body(api.GET("/api/v1/me/erasure")),
  // The person agrees to the figures on the screen, so they never change unannounced.
  refetchOnWindowFocus: false,
  refetchOnReconnect: false,
  gcTime: 0,
});
