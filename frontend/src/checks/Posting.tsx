import { useId, useState } from "react";
import { useTranslation } from "react-i18next";

import type { components } from "../api/schema";
import { Button } from "../ui/Button";
import { Form } from "../ui/Field";
import { Notice } from "../ui/Notice";

const MAX_CHARACTERS = 20_000;

interface Props {
  terms: components["schemas"]["ResumeTerms"] | null | undefined;
  busy: boolean;
  onSubmit: (posting: string) => void;
}

export function Posting({ terms, busy, onSubmit }: Props) {
  const { t } = useTranslation();
  const id = useId();
  const [typed, setTyped] = useState("");
  const tooLong = typed.length > MAX_CHARACTERS;
  const groups = (["missing", "found"] as const).filter((group) => terms?.[group].length);
  return (
    <section>
      <h2 id={id}>{t("checks.posting")}</h2>
      <p>{t("checks.postingHint")}</p>
      <Form onSubmit={() => onSubmit(typed)}>
        <textarea
          aria-labelledby={id}
          rows={6}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        {tooLong && <Notice tone="warning">{t("checks.tooLong", { limit: MAX_CHARACTERS })}</Notice>}
        <Button type="submit" busy={busy} disabled={tooLong}>
          {t("checks.compare")}
        </Button>
      </Form>
      <div className="terms" aria-live="polite">
        {terms && groups.length === 0 && <p>{t("checks.noTerms")}</p>}
        {groups.map((group) => (
          <div key={group}>
            <h3 id={`${id}-${group}`}>{t(`checks.${group}`, { number: terms?.[group].length })}</h3>
            <ul className={group} aria-labelledby={`${id}-${group}`}>
              {terms?.[group].map((term) => (
                <li key={term}>{term}</li>
              ))}
            </ul>
          </div>
        ))}
      </div>
    </section>
  );
}
