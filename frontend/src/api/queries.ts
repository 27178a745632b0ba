import { queryOptions, useQuery } from "@tanstack/react-query";

import { api, body } from "./client";

const everyone = { meta: { public: true }, staleTime: 60_000 };

export const siteQuery = queryOptions({
  ...everyone,
  queryKey: ["site"],
  queryFn: () => body(api.GET("/api/v1/site")),
});

export const productsQuery = queryOptions({
  ...everyone,
  queryKey: ["products"],
  queryFn: async () => (await body(api.GET("/api/v1/products"))).items,
});

export const templatesQuery = queryOptions({
  ...everyone,
  queryKey: ["templates"],
  queryFn: async () => (await body(api.GET("/api/v1/templates"))).items,
});

export const entitlementsQuery = queryOptions({
  queryKey: ["entitlements"],
  queryFn: () => body(api.GET("/api/v1/entitlements")),
});

export const meQuery = queryOptions({
  queryKey: ["me"],
  queryFn: () => body(api.GET("/api/v1/me")),
});

export const useSite = () => useQuery(siteQuery).data;

/** With no payment provider everything is free, and no page mentions a price. */
export const useSells = () => Boolean(useSite()?.payment_methods.length);
