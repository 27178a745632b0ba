import { useInfiniteQuery } from "@tanstack/react-query";

export type ReadPage<Item> = (cursor?: string) => Promise<{ items: Item[]; next_cursor?: string | null }>;

/** The pages that have been read so far, as one array. */
export function usePagedList<Item>(
  queryKey: unknown[],
  read: ReadPage<Item>,
  options: { refetchInterval?: number; gcTime?: number } = {},
) {
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => read(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    ...options,
  });
}
