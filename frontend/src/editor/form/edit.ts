/**
 * Changes one part of the document. It takes a function, not a value, so a change that is
 * made late (an undo, say) applies to the document as it is by then.
 */
export type Edit<T> = (change: (old: T) => T) => void;

export const field =
  <T, K extends keyof T>(edit: Edit<T>, key: K): Edit<T[K]> =>
  (change) =>
    edit((old) => ({ ...old, [key]: change(old[key]) }));

export const member =
  <T extends { id: string }>(edit: Edit<T[]>, id: string): Edit<T> =>
  (change) =>
    edit((list) => list.map((entry) => (entry.id === id ? change(entry) : entry)));

/** The `value` and `onChange` that connect an input to one key of an object. With `owner`, the preview can lead to it. */
export const bind =
  <T>(object: T, edit: Edit<T>, owner?: string) =>
  <K extends keyof T>(key: K) => ({
    "data-field": owner && `${owner}.${String(key)}`,
    value: object[key],
    onChange: (value: T[K]) => field(edit, key)(() => value),
  });
