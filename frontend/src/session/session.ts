import { useSyncExternalStore } from "react";
import { v4 as uuid } from "uuid";

import { storage } from "../storage";

/** Who is signed in, as far as this browser knows. It is shared by tabs, and holds no secret. */
export interface Session {
  userId: string;
  /**
   * Tells one sign-in from the next. Null once the server has ended it: the user stays known, so an
   * open editor stays open.
   */
  stamp: string | null;
}

const KEY = "vitae.session";
const listeners = new Set<() => void>();
const stored = () => storage.read(KEY) as Session | null;
let current = stored();

function announce(next: Session | null) {
  current = next;
  for (const listener of listeners) listener();
}

function set(next: Session | null) {
  storage.write(KEY, next);
  announce(next);
}

// Signing in or out in one tab does the same in the others.
window.addEventListener("storage", ({ key }) => {
  if (key === KEY) announce(stored());
});
// A page that the Back button revives has missed those events.
window.addEventListener("pageshow", ({ persisted }) => {
  if (persisted) announce(stored());
});

export const session = {
  current: () => current,
  subscribe: (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
  start: (userId: string, stamp = uuid()) => {
    set({ userId, stamp });
  },
  /** Takes the refused sign-in, because a slow request may fail after a new one has begun. */
  expire: ({ userId, stamp }: Session) => {
    if (current?.stamp === stamp) set({ userId, stamp: null });
  },
  end: () => {
    set(null);
  },
};

export const useSession = () => useSyncExternalStore(session.subscribe, session.current);

export const useSignedIn = () => Boolean(useSession()?.stamp);
