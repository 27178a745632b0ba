import { useQuery } from "@tanstack/react-query";
import { Check, Hourglass, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, useParams } from "react-router";

import { api, body } from "../../api/client";
import { statusOf } from "../../api/problem";
import { useFormat } from "../../i18n/format";
import { Page } from "../../layout/Page";
import { NotFoundPage } from "../../pages/DeadEnds";
import { Loaded, Message } from "../../ui/states";

const POLL_MS = 1500;
const ICONS = { settling: Hourglass, erasing: Hourglass, erased: Check, stopped: Undo2 };

const isUnknown = (error: unknown) => [400, 404].includes(statusOf(error) ?? 0);

/** How an erasure is going. It needs no sign-in, as by now there is none. */
export function ErasurePage() {
  const { t } = useTranslation();
  const format = useFormat();
  const { id = "" } = useParams();
  const query = useQuery({
    queryKey: ["erasure", id],
    queryFn: () => body(api.GET("/api/v1/erasures/{id}", { params: { path: { id } } })),
    meta: { public: true },
    refetchInterval: ({ state: { data, error } }) =>
      data?.state === "erased" || data?.state === "stopped" || isUnknown(error) ? false : POLL_MS,
  });
  if (isUnknown(query.error)) return <NotFoundPage />;
  return (
    <Page width="narrow" title={t("erasure.title")}>
      <Loaded query={query}>
        {({ state, refunded, forfeited }) => (
          <div className="card erasure">
            <Message
              icon={ICONS[state]}
              title={t(`erasure.${state}.title`)}
              text={t(`erasure.${state}.text`)}
            >
              {refunded.amount + forfeited.amount > 0 && (
                <dl className="facts">
                  <dt>{t("erasure.refunded")}</dt>
                  <dd>{format.money(refunded)}</dd>
                  <dt>{t("erasure.forfeited")}</dt>
                  <dd>{format.money(forfeited)}</dd>
                </dl>
              )}
              {state === "stopped" && (
                <Link className="button primary" to="/account/erase">
                  {t("erasure.review")}
                </Link>
              )}
            </Message>
          </div>
        )}
      </Loaded>
      <p className="aside">{t("erasure.keep")}</p>
    </Page>
  );
}
