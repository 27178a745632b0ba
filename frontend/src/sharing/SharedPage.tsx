import { useQuery } from "@tanstack/react-query";
import { Link2Off, LockKeyhole } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useParams } from "react-router";

import { api, body } from "../api/client";
import { statusOf } from "../api/problem";
import { useAction } from "../api/useAction";
import { LanguageSwitch } from "../layout/LanguageSwitch";
import { Button } from "../ui/Button";
import { Field, Form } from "../ui/Field";
import { ErrorNotice } from "../ui/Notice";
import { Loaded, Message } from "../ui/states";
import { SharedResume } from "./SharedResume";

/** What someone sees who was sent a link. They need no account. */
export function SharedPage() {
  const { t } = useTranslation();
  const { token = "" } = useParams();
  const [key, setKey] = useState("");
  const params = { path: { token }, header: { "Share-Key": key } };
  const query = useQuery({
    queryKey: ["shared", token, key],
    queryFn: () => body(api.GET("/api/v1/shared/{token}", { params })),
    // Each fetch counts as a view.
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    gcTime: 0,
  });
  const { data } = query;
  const status = statusOf(query.error);
  return (
    <div className="shared">
      <title>{data?.name || t("shared.title")}</title>
      {query.isFetched && !data?.indexable && <meta name="robots" content="noindex, nofollow" />}
      {data ? (
        <SharedResume resume={data} params={params} />
      ) : (
        <>
          <header className="shared-bar">
            <h1>{t("shared.title")}</h1>
            <LanguageSwitch />
          </header>
          <main id="main">
            {status === 403 ? (
              <Unlock token={token} onKey={setKey} />
            ) : status === 404 ? (
              <Message icon={Link2Off} title={t("shared.gone")} text={t("shared.goneText")} />
            ) : (
              <Loaded query={query}>{() => null}</Loaded>
            )}
          </main>
        </>
      )}
    </div>
  );
}

function Unlock({ token, onKey }: { token: string; onKey: (key: string) => void }) {
  const { t } = useTranslation();
  const [password, setPassword] = useState("");
  const unlock = useAction(async () => {
    const request = { params: { path: { token } }, body: { password } };
    onKey((await body(api.POST("/api/v1/shared/{token}/keys", request))).key);
  });
  return (
    <Message icon={LockKeyhole} title={t("shared.locked")} text={t("shared.lockedText")}>
      <Form onSubmit={unlock.run}>
        <Field label={t("auth.password")} type="password" required value={password} onChange={setPassword} />
        <ErrorNotice error={unlock.error} />
        <Button type="submit" look="primary" busy={unlock.isPending}>
          {t("shared.open")}
        </Button>
      </Form>
    </Message>
  );
}
