import { type ReadPage, usePagedList } from "../../api/usePagedList";

/** A paged list that each operator action reads again. With `pollMs`, so does a timer. */
export const usePages = <Item>(key: unknown[], read: ReadPage<Item>, pollMs?: number) =>
  usePagedList(["console", ...key], read, { refetchInterval: pollMs });
