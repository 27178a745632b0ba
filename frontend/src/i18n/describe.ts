import type { TFunction } from "i18next";

import { Problem } from "../api/problem";
import type { Warning } from "../api/types";
import { en } from "./en";

const isKeyOf = <T extends object>(table: T, key: string): key is keyof T & string =>
  Object.hasOwn(table, key);

/** A known problem is told in the reader's language, and any other in the server's words. */
export function describeError(t: TFunction, error: unknown): string {
  if (!(error instanceof Problem)) return t("common.failed");
  const { slug, detail, requestId, retryAfterSeconds } = error;
  if (!isKeyOf(en.problems, slug)) return detail || t("common.failed");
  return t(`problems.${slug}`, { detail, requestId, seconds: Math.max(retryAfterSeconds, 1) });
}

export function describeWarning(t: TFunction, { code, subject, message }: Warning): string {
  return isKeyOf(en.warnings, code) ? t(`warnings.${code}`, { subject }) : message;
}
