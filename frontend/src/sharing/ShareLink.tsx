import { useRef } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import type { components } from "../api/schema";
import { useAction } from "../api/useAction";
import { useFormat } from "../i18n/format";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { ErrorNotice } from "../ui/Notice";

interface Props {
  id: string;
  share: components["schemas"]["ResumeShare"];
  onRevoked: () => Promise<unknown>;
}

export function ShareLink({ id, share, onRevoked }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const input = useRef<HTMLInputElement>(null);
  const { token, url, views, hidden } = share;
  const copy = useAction(async () => {
    // Where the browser refuses the clipboard, the link is at least selected.
    input.current?.select();
    await navigator.clipboard.writeText(url);
  });
  const revoke = useAction(async () => {
    const params = { path: { id, token } };
    await body(api.DELETE("/api/v1/resumes/{id}/shares/{token}", { params })).finally(onRevoked);
  });
  const facts = [
    format.date(share.created_at),
    t("sharing.views", { count: views }),
    share.has_password && t("sharing.hasPassword"),
    share.indexable && t("sharing.listed"),
    ...hidden.map((detail) => t("sharing.without", { detail: t(`sharing.details.${detail}`) })),
  ];
  return (
    <li>
      <Field
        ref={input}
        label={t("sharing.link")}
        readOnly
        value={url}
        onChange={() => undefined}
        action={
          <Button look="quiet" onClick={() => copy.run()}>
            {t(copy.isSuccess ? "sharing.copied" : "sharing.copy")}
          </Button>
        }
      />
      <div className="card-head">
        <small>{facts.filter(Boolean).join(" · ")}</small>
        <Button busy={revoke.isPending} onClick={() => revoke.run()}>
          {t("sharing.revoke")}
        </Button>
      </div>
      <ErrorNotice error={revoke.error} />
    </li>
  );
}
