import { queryOptions } from "@tanstack/react-query";

import { api, body } from "../../api/client";
import { usePages } from "../parts/usePages";

export const POLL_MS = 5000;

export const useFindings = (state: "open" | "dismissed" | "closed") =>
  usePages(
    ["findings", state],
    (cursor) => body(api.GET("/api/v1/admin/findings", { params: { query: { cursor, state } } })),
    POLL_MS,
  );

export const deadLettersQuery = queryOptions({
  queryKey: ["console", "dead-letters"],
  queryFn: async () => (await body(api.GET("/api/v1/admin/dead-letters"))).items,
  refetchInterval: POLL_MS,
});

export const stuckSagasQuery = queryOptions({
  queryKey: ["console", "stuck-sagas"],
  queryFn: async () => (await body(api.GET("/api/v1/admin/stuck-sagas"))).items,
  refetchInterval: POLL_MS,
});
