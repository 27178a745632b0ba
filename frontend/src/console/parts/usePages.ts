import { useInfiniteQuery } from "@tanstack/react-query";

interface Page<Item> {
  items: Item[];
  next_cursor?: string | null;
}

/** A paged list as one array. With `pollMs`, it is read again that often. */
export function usePages<Item>(
  key: unknown[],
  read: (cursor?: string) => Promise<Page<Item>>,
  pollMs?: number,
) {
  return useInfiniteQuery({
    queryKey: ["console", ...key],
    queryFn: ({ pageParam }) => read(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    refetchInterval: pollMs,
  });
}
