import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";

import { api, body } from "../../api/client";
import { slugOf } from "../../api/problem";
import { entitlementsQuery, meQuery } from "../../api/queries";
import type { Money } from "../../api/types";
import { useAction } from "../../api/useAction";
import { useFormat } from "../../i18n/format";
import { Page } from "../../layout/Page";
import { session } from "../../session/session";
import { Notice } from "../../ui/Notice";
import { Loaded } from "../../ui/states";
import { DownloadData } from "../DownloadData";
import { ActionForm } from "../parts/ActionForm";
import { Card } from "../parts/Card";
import { useProof } from "../parts/useProof";
import { erasurePlanQuery } from "../queries";
import { Unsaved } from "../Unsaved";
import { Consequences } from "./Consequences";

/** Tells what erasing the account will do, and asks for it. */
export function ErasePage() {
  const { t } = useTranslation();
  const planned = useQuery(erasurePlanQuery);
  const held = useQuery(entitlementsQuery);
  return (
    <Page width="medium" title={t("erase.title")} lead={t("erase.lead")}>
      {planned.data?.last_stopped && <Notice tone="warning">{t("erase.lastStopped")}</Notice>}
      <Card title={t("erase.first")}>
        <ul>
          <DownloadData />
        </ul>
        <Unsaved />
      </Card>
      <Card title={t("erase.what")}>
        <Loaded query={planned}>
          {(plan) => (
            <Loaded query={held}>
              {(entitlements) => (
                <>
                  <Consequences plan={plan} entitlements={entitlements} />
                  <EraseForm forfeit={plan.forfeit} />
                </>
              )}
            </Loaded>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function EraseForm({ forfeit }: { forfeit: Money }) {
  const { t } = useTranslation();
  const format = useFormat();
  const navigate = useNavigate();
  const queryClient = useQueryClient();
  const { password, code, fields } = useProof({ withCode: useQuery(meQuery).data?.totp });
  const erase = useAction(async () => {
    const request = { password, second_factor: code || undefined, forfeit };
    const { id } = await body(api.POST("/api/v1/me/erasure", { body: request })).catch(
      async (error: unknown) => {
        if (slugOf(error) === "forfeit-changed") {
          await Promise.all([
            queryClient.invalidateQueries(erasurePlanQuery),
            queryClient.invalidateQueries(entitlementsQuery),
          ]);
        }
        throw error;
      },
    );
    // This page must be gone first, or its guard would send the person to sign in.
    await navigate(`/erasures/${id}`, { replace: true, flushSync: true });
    session.end();
  });
  const confirm =
    forfeit.amount > 0 ? t("erase.confirmForfeit", { amount: format.money(forfeit) }) : t("erase.confirm");
  return (
    <ActionForm action={erase} danger confirm={confirm} onCancel={() => void navigate("/account")}>
      {fields}
    </ActionForm>
  );
}
