import { v4 as uuid } from "uuid";

import { isTransient, retryDelayMs } from "../api/problem";
import { inTurn, refresh } from "./cookie";
import { session } from "./session";

export type Grant = NonNullable<Awaited<ReturnType<typeof refresh>>>;

/** The share of a token's life after which it is renewed. */
const RENEW_AFTER = 0.8;
const MAX_RETRIES = 5;

/** This tab's access token. It is never stored. */
let held: { token: string; stamp: string; expiresAt: number } | undefined;
let renewing: Promise<void> | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let failures = 0;

function hold({ access_token, expires_in_seconds }: Grant, stamp: string) {
  const lifeMs = expires_in_seconds * 1000;
  held = { token: access_token, stamp, expiresAt: Date.now() + lifeMs };
  failures = 0;
  renewIn(lifeMs * RENEW_AFTER);
}

function begin(grant: Grant) {
  const stamp = uuid();
  hold(grant, stamp);
  session.start(grant.user_id, stamp);
}

function renewIn(delayMs: number) {
  clearTimeout(timer);
  // Nobody is waiting for this one. If it fails, the next request tries again and reports why.
  timer = setTimeout(() => void renew().catch(() => undefined), delayMs);
}

async function renewInTurn() {
  const asked = session.current();
  if (!asked?.stamp) return;
  const grant = await refresh();
  if (session.current()?.stamp !== asked.stamp) return;
  if (!grant) session.expire(asked);
  else if (grant.user_id === asked.userId) hold(grant, asked.stamp);
  else begin(grant);
}

function renew() {
  renewing ??= inTurn(renewInTurn)
    .catch((error: unknown) => {
      // If only the reply was lost, the cookie is already the old one, and must be used again soon.
      if (isTransient(error) && failures < MAX_RETRIES) renewIn(retryDelayMs(failures++, error));
      throw error;
    })
    .finally(() => (renewing = undefined));
  return renewing;
}

/**
 * A token for whoever is signed in now, other than the `refused` one; null if their sign-in has ended.
 * Throws if the server cannot say which.
 */
export async function accessToken(refused?: string): Promise<string | null> {
  const userId = session.current()?.userId;
  if (held?.token === refused) held = undefined;
  // The clock is checked because a timer does not run while the device sleeps.
  if (held && held.expiresAt <= Date.now()) held = undefined;
  // A second round is needed only if another tab began a new sign-in during the first.
  for (;;) {
    const now = session.current();
    if (!now?.stamp || now.userId !== userId) return null;
    if (held?.stamp === now.stamp) return held.token;
    await renew();
  }
}

/** Makes a call that signs someone in. */
export const signInBy = (call: () => Promise<Grant>) => inTurn(async () => begin(await call()));

/** A token names its user's role, so after a change of role every tab must get another. */
export function dropTokens() {
  const now = session.current();
  if (now?.stamp) session.start(now.userId);
}
