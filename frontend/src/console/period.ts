/** Days begin and end on the operator's own clock. */
export const utcOffsetMinutes = () => -new Date().getTimezoneOffset();

/** The date here that many days ago, as `2026-01-31`. */
export function daysAgo(days: number): string {
  const local = Date.now() + (utcOffsetMinutes() - days * 24 * 60) * 60_000;
  return new Date(local).toISOString().slice(0, 10);
}
