import { queryOptions } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import type { Entitlements, Money } from "../api/types";
import { useFormat } from "../i18n/format";
import { isMember } from "./products";

type Props = Entitlements & { balance: Money };

/** All that a purchase can change. */
export const holdingsQuery = queryOptions({
  queryKey: ["holdings"],
  queryFn: async (): Promise<Props> => {
    const [entitlements, { balance }] = await Promise.all([
      body(api.GET("/api/v1/entitlements")),
      body(api.GET("/api/v1/wallet")),
    ]);
    return { ...entitlements, balance };
  },
});

export function Holdings({ member_until, exports_left, balance }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const membership = member_until
    ? t(isMember(member_until) ? "account.memberUntil" : "account.memberEnded", {
        date: format.date(member_until),
      })
    : t("account.notMember");
  return (
    <dl className="facts">
      <dt>{t("account.membership")}</dt>
      <dd>{membership}</dd>
      <dt>{t("account.exports")}</dt>
      <dd>{t("common.exportsLeft", { count: exports_left })}</dd>
      <dt>{t("account.wallet")}</dt>
      <dd>{format.money(balance)}</dd>
    </dl>
  );
}
