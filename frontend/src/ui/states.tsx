import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { ErrorNotice } from "./Notice";

export function Loading() {
  const { t } = useTranslation();
  return (
    <p className="loading" role="status">
      <LoaderCircle className="spin" /> {t("common.loading")}
    </p>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: unknown; refetch: () => unknown };
  children: (data: T) => ReactNode;
}

/** A query's data once there is some; until then, that it is loading or why it failed. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorNotice error={query.error} onRetry={query.refetch} /> : <Loading />;
}

interface MessageProps {
  icon: LucideIcon;
  title: string;
  text: string;
  children?: ReactNode;
}

/** Fills the place of content that is empty, gone or finished. */
export function Message({ icon: Icon, title, text, children }: MessageProps) {
  return (
    <div className="message">
      <span className="emblem">
        <Icon />
      </span>
      <div role="status">
        <h2>{title}</h2>
        <p>{text}</p>
      </div>
      {children}
    </div>
  );
}
