import createClient from "openapi-fetch";

import { session } from "../session/session";
import { Problem } from "./problem";
import type { paths } from "./schema";

/** A little over the longest that the server lets an export take. */
const TIMEOUT_MS = 70_000;

export const api = createClient<paths>({
  async fetch(request) {
    const token = session.current()?.token;
    if (token) request.headers.set("Authorization", `Bearer ${token}`);
    const response = await fetch(request, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    // A wrong password is a 401 too, but by then there is no token to lose.
    if (response.status === 401 && token) session.expire(token);
    return response;
  },
});

interface Answer<T> {
  data?: T;
  error?: unknown;
  response: Response;
}

/** The successful answer to a call. Anything else is thrown as a `Problem`. */
export async function answer<T>(call: Promise<Answer<T>>) {
  const { data, error, response } = await call.catch(() => {
    throw new Problem(0, "offline");
  });
  if (!response.ok) throw Problem.from(response, error);
  return { data: data as T, headers: response.headers };
}

/** The body of the successful answer to a call. */
export async function body<T>(call: Promise<Answer<T>>): Promise<T> {
  return (await answer(call)).data;
}
