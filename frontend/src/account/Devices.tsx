import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { useAction } from "../api/useAction";
import { useFormat } from "../i18n/format";
import { Button } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";
import { Loaded } from "../ui/states";
import { Card, Setting } from "./parts/Card";
import { signInsQuery } from "./queries";
import { SignOutEverywhere } from "./SignOut";
import { deviceName } from "./userAgent";

export function Devices() {
  const { t } = useTranslation();
  const format = useFormat();
  const query = useQuery(signInsQuery);
  const end = useAction((id: string) =>
    body(api.DELETE("/api/v1/me/sign-ins/{id}", { params: { path: { id } } })).finally(query.refetch),
  );
  return (
    <Card title={t("devices.title")} action={<SignOutEverywhere />}>
      <Loaded query={query}>
        {(signIns) => (
          <ul>
            {signIns.map(({ id, user_agent, address, created_at, last_seen_at, current }) => {
              const name = deviceName(t, user_agent);
              const facts = [
                t("devices.since", { date: format.date(created_at) }),
                !current && t("devices.seen", { time: format.time(last_seen_at) }),
                address,
              ];
              return (
                <Setting
                  key={id}
                  name={name}
                  badge={current ? t("devices.current") : undefined}
                  text={facts.filter(Boolean).join(" · ")}
                >
                  {!current && (
                    <Button
                      aria-label={t("devices.endNamed", { name })}
                      busy={end.isPending && end.variables === id}
                      onClick={() => end.run(id)}
                    >
                      {t("devices.end")}
                    </Button>
                  )}
                </Setting>
              );
            })}
          </ul>
        )}
      </Loaded>
      <ErrorNotice error={end.error} />
    </Card>
  );
}
