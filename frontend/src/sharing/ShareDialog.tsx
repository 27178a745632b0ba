import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { useSells } from "../api/queries";
import { useAction } from "../api/useAction";
import type { Autosave } from "../editor/autosave/Autosave";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Form } from "../ui/Field";
import { ErrorNotice } from "../ui/Notice";
import { Loaded } from "../ui/states";
import { ShareLink } from "./ShareLink";

const DETAILS = ["phone", "email", "address", "photo"] as const;

interface Props {
  id: string;
  autosave: Autosave;
  onClose: () => void;
}

export function ShareDialog({ id, autosave, onClose }: Props) {
  const { t } = useTranslation();
  const sells = useSells();
  const [hidden, setHidden] = useState<(typeof DETAILS)[number][]>([]);
  const [password, setPassword] = useState("");
  const [indexable, setIndexable] = useState(false);
  const params = { path: { id } };
  const shares = useQuery({
    queryKey: ["shares", id],
    queryFn: async () => {
      // A resume that cannot be saved just now must still have links that can be revoked.
      await autosave.flush().catch(() => undefined);
      return body(api.GET("/api/v1/resumes/{id}/shares", { params }));
    },
    gcTime: 0,
  });
  const make = useAction(async () => {
    await autosave.flush();
    const request = { hidden, indexable, password: password || null };
    await body(api.POST("/api/v1/resumes/{id}/shares", { params, body: request })).finally(shares.refetch);
    setPassword("");
  });
  return (
    <Dialog title={t("sharing.title")} onClose={onClose}>
      <p>{t("sharing.lead")}</p>
      <Form onSubmit={make.run}>
        <fieldset className="choice">
          <legend>{t("sharing.hide")}</legend>
          <div className="ticks">
            {DETAILS.map((detail) => (
              <label key={detail}>
                <input
                  type="checkbox"
                  checked={hidden.includes(detail)}
                  onChange={({ target }) =>
                    setHidden(target.checked ? [...hidden, detail] : hidden.filter((it) => it !== detail))
                  }
                />
                {t(`sharing.details.${detail}`)}
              </label>
            ))}
          </div>
        </fieldset>
        <Field
          label={t("sharing.password")}
          hint={t("sharing.passwordHint")}
          value={password}
          onChange={setPassword}
        />
        <ErrorNotice error={make.error} />
        <div className="ticks spread">
          <label>
            <input
              type="checkbox"
              disabled={Boolean(password)}
              checked={indexable && !password}
              onChange={({ target }) => setIndexable(target.checked)}
            />
            {t("sharing.indexable")}
          </label>
          <Button type="submit" look="primary" busy={make.isPending}>
            {t("sharing.make")}
          </Button>
        </div>
      </Form>
      <Loaded query={shares}>
        {({ items, offers_pdf }) => (
          <>
            <ul className="changes">
              {items.map((share) => (
                <ShareLink key={share.token} id={id} share={share} onRevoked={shares.refetch} />
              ))}
            </ul>
            {sells && <small>{t(offers_pdf ? "sharing.pdf" : "sharing.noPdf")}</small>}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
