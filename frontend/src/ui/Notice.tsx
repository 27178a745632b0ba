import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { describeError } from "../i18n/describe";
import { Button } from "./Button";

interface Props {
  tone?: "info" | "warning" | "error";
  actions?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "info", actions, children }: Props) {
  return (
    <div className={`notice ${tone}`} role={tone === "info" ? "status" : "alert"}>
      <div>{children}</div>
      {actions && <div className="actions">{actions}</div>}
    </div>
  );
}

export function ErrorNotice({ error, onRetry }: { error: unknown; onRetry?: () => unknown }) {
  const { t } = useTranslation();
  if (!error) return null;
  return (
    <Notice tone="error" actions={onRetry && <Button onClick={() => onRetry()}>{t("common.retry")}</Button>}>
      {describeError(t, error)}
    </Notice>
  );
}
