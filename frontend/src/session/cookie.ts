import createClient from "openapi-fetch";

import { body } from "../api/answer";
import { statusOf } from "../api/problem";
import type { paths } from "../api/schema";

/** Leaves time to try again within the 30 s for which the server accepts the cookie just replaced. */
const TIMEOUT_MS = 15_000;

const bare = createClient<paths>({
  // With `keepalive`, the new cookie is stored even if the page is left before the answer.
  fetch: (request) => fetch(request, { keepalive: true, signal: AbortSignal.timeout(TIMEOUT_MS) }),
});

/** Tabs share one refresh cookie, so they take turns to replace it. Plain HTTP has no locks. */
export async function inTurn<T>(work: () => Promise<T>): Promise<T> {
  return "locks" in navigator ? navigator.locks.request("vitae.cookie", work) : work();
}

/** Trades the cookie for the next one and an access token. Null if the sign-in has ended. */
export const refresh = () =>
  body(bare.POST("/api/v1/auth/refresh")).catch((error: unknown) => {
    if (statusOf(error) === 401) return null;
    throw error;
  });

export const logOut = () => inTurn(() => body(bare.POST("/api/v1/auth/logout")));
