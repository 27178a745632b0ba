import { useTranslation } from "react-i18next";

import type { Entitlements, ErasurePlan } from "../../api/types";
import { useSells } from "../../api/queries";
import { isMember } from "../../billing/products";
import { useFormat } from "../../i18n/format";

/** What erasure will do to this account, leaving out what does not apply. */
export function Consequences({ plan, entitlements }: { plan: ErasurePlan; entitlements: Entitlements }) {
  const { t } = useTranslation();
  const format = useFormat();
  const sells = useSells();
  const { open_orders, refunds, forfeit } = plan;
  const { member_until, exports_left } = entitlements;
  return (
    <ul className="warnings">
      <li>{t("erase.resumes")}</li>
      {member_until && isMember(member_until) && (
        <li>{t("erase.membership", { date: format.date(member_until) })}</li>
      )}
      {sells && exports_left > 0 && <li>{t("erase.exports", { count: exports_left })}</li>}
      {open_orders > 0 && <li>{t("erase.orders", { count: open_orders })}</li>}
      {refunds.map(({ order_no, amount }) => (
        <li key={order_no}>{t("erase.refund", { amount: format.money(amount), orderNo: order_no })}</li>
      ))}
      {forfeit.amount > 0 && (
        <li>
          <strong>{t("erase.forfeit", { amount: format.money(forfeit) })}</strong>
        </li>
      )}
      <li>{t("erase.records")}</li>
      <li>{t("erase.signedOut")}</li>
    </ul>
  );
}
