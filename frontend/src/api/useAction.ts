import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { v4 as uuid } from "uuid";

import { isTransient } from "./problem";

/** Work that a button starts. While it runs, further presses do nothing. */
export function useAction<Input = void, Output = unknown>(work: (input: Input) => Promise<Output>) {
  // `isPending` turns true only at the next render, too late for the second half of a double click.
  const running = useRef(false);
  const mutation = useMutation({
    mutationFn: work,
    onSettled: () => {
      running.current = false;
    },
  });
  const run = (input: Input) => {
    if (running.current) return;
    running.current = true;
    mutation.mutate(input);
  };
  return { ...mutation, run };
}

/**
 * Gives each intent one idempotency key. The key is kept while the outcome is unknown, so
 * trying again after a lost reply finds the first result instead of making a second.
 */
export function useIntents(newKey: () => string | Promise<string> = uuid) {
  const keys = useRef(new Map<string, string>());
  return async <T>(intent: unknown, send: (key: string) => Promise<T>): Promise<T> => {
    const name = JSON.stringify(intent);
    const key = keys.current.get(name) ?? (await newKey());
    keys.current.set(name, key);
    try {
      const result = await send(key);
      keys.current.delete(name);
      return result;
    } catch (error) {
      if (!isTransient(error)) keys.current.delete(name);
      throw error;
    }
  };
}
