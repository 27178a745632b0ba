import { QueryClient } from "@tanstack/react-query";

import { session } from "../session/session";
import { isTransient, retryDelayMs } from "./problem";

export const queryClient = new QueryClient({
  defaultOptions: {
    // "always": offline, a request fails with a message; the default would wait in silence.
    queries: {
      networkMode: "always",
      refetchOnReconnect: true,
      retry: (failures, error) => failures < 2 && isTransient(error),
      retryDelay: retryDelayMs,
    },
    mutations: { networkMode: "always", gcTime: 0 },
  },
});

// Nothing that one account loaded is shown to the next.
let owner = session.current()?.userId;
session.subscribe(() => {
  const userId = session.current()?.userId;
  if (userId !== owner) queryClient.removeQueries({ predicate: (query) => !query.meta?.public });
  owner = userId;
});
