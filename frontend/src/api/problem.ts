/** A request that failed: the server's RFC 9457 problem, or status 0 when no answer came. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    readonly slug: string,
    readonly detail = "",
    readonly requestId = "",
    readonly retryAfterSeconds = 0,
  ) {
    super(detail || slug);
  }

  /** A proxy's error page is no problem document, so each field may be missing. */
  static from(response: Response, body: unknown): Problem {
    const { type, detail, request_id } = (body ?? {}) as Partial<Record<string, string>>;
    return new Problem(
      response.status,
      type?.split("/").at(-1) ?? (response.status >= 500 ? "unavailable" : ""),
      detail,
      request_id,
      Number(response.headers.get("Retry-After")) || 0,
    );
  }
}

export const statusOf = (error: unknown) => (error instanceof Problem ? error.status : undefined);

export const slugOf = (error: unknown) => (error instanceof Problem ? error.slug : undefined);

/** Whether the same request may succeed later. It may also have taken effect already. */
export const isTransient = (error: unknown) =>
  error instanceof Problem && ([0, 408, 429].includes(error.status) || error.status >= 500);

export function retryDelayMs(failures: number, error: unknown): number {
  const askedMs = error instanceof Problem ? error.retryAfterSeconds * 1000 : 0;
  return Math.max(askedMs, Math.min(500 * 2 ** failures, 10_000));
}
