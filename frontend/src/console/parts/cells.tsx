import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { useLanguage } from "../../i18n";
import type { ConsoleOrder } from "../types";

/** To the second, which the order of events needs. */
export function Time({ at }: { at: string }) {
  const shown = new Date(at).toLocaleString(useLanguage(), { dateStyle: "medium", timeStyle: "medium" });
  return <time dateTime={at}>{shown}</time>;
}

export function OrderLink({ orderNo }: { orderNo: string }) {
  return (
    <Link className="code" to={`/console/orders/${encodeURIComponent(orderNo)}`}>
      {orderNo}
    </Link>
  );
}

export function UserLink({ userId }: { userId: string }) {
  return (
    <Link className="code" to="/console/search" state={userId}>
      {userId}
    </Link>
  );
}

const TONES = { good: "badge paid", waiting: "badge pending", bad: "badge bad", plain: "badge" };

export function Badge({ tone, children }: { tone: keyof typeof TONES; children: string }) {
  return <span className={TONES[tone]}>{children}</span>;
}

const STATUS_TONES = {
  pending: "waiting",
  paid: "good",
  closed: "plain",
  refunding: "waiting",
  refunded: "plain",
} as const;

export function Status({ status }: Pick<ConsoleOrder, "status">) {
  const { t } = useTranslation();
  return <Badge tone={STATUS_TONES[status]}>{t(`console.orders.statuses.${status}`)}</Badge>;
}
