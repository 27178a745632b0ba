import createClient from "openapi-fetch";

import { session } from "../session/session";
import { accessToken } from "../session/tokens";
import { Problem } from "./problem";
import type { paths } from "./schema";

export { answer, body } from "./answer";

/** A little over the longest that the server lets an export take. */
const TIMEOUT_MS = 70_000;

/** The calls that need no token, and so never wait for one. */
const PUBLIC = /^\/(sandbox|api\/v1\/(auth|site|products|templates|shared|erasures))(\/|$)/;

function send(request: Request, token: string | null) {
  if (token) request.headers.set("Authorization", `Bearer ${token}`);
  return fetch(request, { signal: AbortSignal.timeout(TIMEOUT_MS) });
}

export const api = createClient<paths>({
  async fetch(request) {
    if (PUBLIC.test(new URL(request.url).pathname)) return send(request, null);
    const userId = session.current()?.userId;
    const token = await accessToken();
    const first = await send(request.clone(), token);
    // One account's request is never repeated as another's.
    if (first.status !== 401 || !token || session.current()?.userId !== userId) return first;
    const renewed = await accessToken(token);
    if (!renewed) return first;
    const second = await send(request, renewed);
    // The server has just vouched for this sign-in, so the fault is its own, and worth a retry.
    if (second.status === 401) throw new Problem(503, "unavailable");
    return second;
  },
});
