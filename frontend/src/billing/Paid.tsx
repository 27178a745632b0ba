import { useQuery } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, useSearchParams } from "react-router";

import type { Order } from "../api/types";
import { Loaded, Message } from "../ui/states";
import { departureFrom } from "./departure";
import { Holdings, holdingsQuery } from "./Holdings";
import { Refund } from "./Refund";

export function Paid({ order }: { order: Order }) {
  const { t } = useTranslation();
  const resume = useSearchParams()[0].get("resume") ?? departureFrom(order.order_no)?.resume;
  // The grant follows the payment by a moment, or by as long as an outage lasts.
  const holdings = useQuery({
    ...holdingsQuery,
    refetchInterval: ({ state }) => (state.dataUpdateCount < 20 ? 1000 : 5000),
    gcTime: 0,
  });
  return (
    <div>
      <Message icon={Check} title={t("orders.status.paid")} text={t("checkout.paid")}>
        <Loaded query={holdings}>
          {(data) =>
            order.kind === "membership" && !data.member_until ? (
              <p>{t("checkout.granting")}</p>
            ) : (
              <Holdings {...data} />
            )
          }
        </Loaded>
        {order.kind === "top_up" ? (
          <Link className="button primary" to="/wallet">
            {t("wallet.open")}
          </Link>
        ) : (
          <Link className="button primary" to={`/resumes/${encodeURIComponent(resume ?? "")}`}>
            {t(resume ? "checkout.backToResume" : "landing.open")}
          </Link>
        )}
      </Message>
      <Refund order={order} />
    </div>
  );
}
