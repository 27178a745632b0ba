import type { TFunction } from "i18next";
import { useTranslation } from "react-i18next";

import { describeGrants } from "../../billing/products";
import { useFormat } from "../../i18n/format";
import { Time } from "../parts/cells";
import type { TimelineEntry } from "../types";
import { term } from "../wording";

type Kind = TimelineEntry["kind"];

const TROUBLE: Kind[] = [
  "refund_undone",
  "payment_refund_failed",
  "payment_disputed",
  "event_failed",
  "finding_opened",
];
/** Their note is someone's own text, which must not be mistaken for a word to translate. */
const FREE_TEXT: Kind[] = ["operator_action", "event_failed", "finding_opened", "finding_closed"];

export function Timeline({ entries }: { entries: TimelineEntry[] }) {
  const { t } = useTranslation();
  const format = useFormat();
  const sentence = ({ kind, service, amount, grants, method, finding, action }: TimelineEntry) =>
    t(`console.timeline.${kind}`, {
      service: term(t, service),
      amount: amount ? format.money(amount) : "",
      grants: (grants && describeGrants(t, grants)) || t("console.order.nothingLeft"),
      method: method ? t(`console.methods.${method}`) : "",
      finding: finding ? t(`console.faults.${finding}`) : "",
      action: action ? t(`console.log.actions.${action}`) : "",
    });
  return (
    <ol className="timeline" aria-label={t("console.order.timeline")}>
      {entries.map((entry, index) => (
        <li key={index} className={TROUBLE.includes(entry.kind) ? "trouble" : undefined}>
          <p>{sentence(entry)}</p>
          {entry.kind === "operator_action" && <q>{entry.note}</q>}
          <small>
            <Time at={entry.at} />
            {details(t, entry).map((detail) => ` · ${detail}`)}
          </small>
        </li>
      ))}
    </ol>
  );
}

function details(t: TFunction, { kind, note, reference, payment_no, operator_id }: TimelineEntry): string[] {
  const named = (name: "payment" | "receipt" | "transaction" | "operator" | "other", id?: string | null) =>
    id ? [t(`console.references.${name}`, { id })] : [];
  if (kind === "payment_opened") return named("payment", payment_no);
  if (kind === "operator_action") return named("operator", operator_id);
  const name = kind === "order_paid" ? "receipt" : kind === "payment_succeeded" ? "transaction" : "other";
  return [...(note ? [FREE_TEXT.includes(kind) ? note : term(t, note)] : []), ...named(name, reference)];
}
