import { useSyncExternalStore } from "react";

import { storage } from "../storage";

interface Session {
  userId: string;
  /** Null once the server has refused it. The user stays known, so an open editor stays open. */
  token: string | null;
}

const KEY = "vitae.session";
const listeners = new Set<() => void>();
let current = storage.read(KEY) as Session | null;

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
  if (key === KEY) announce(storage.read(KEY) as Session | null);
});

export const session = {
  current: () => current,
  subscribe: (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
  start: (grant: { user_id: string; access_token: string }) => {
    set({ userId: grant.user_id, token: grant.access_token });
  },
  /** Takes the refused token, because a slow request may fail after a new sign-in. */
  expire: (token: string) => {
    if (current?.token === token) set({ ...current, token: null });
  },
  end: () => {
    set(null);
  },
};

export const useSession = () => useSyncExternalStore(session.subscribe, session.current);

export const useSignedIn = () => Boolean(useSession()?.token);
