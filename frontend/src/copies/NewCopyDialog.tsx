import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";

import { api, body } from "../api/client";
import { useAction, useIntents } from "../api/useAction";
import type { Autosave } from "../editor/autosave/Autosave";
import { useLanguage } from "../i18n";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { Field, Form } from "../ui/Field";
import { ErrorNotice } from "../ui/Notice";

const LANGUAGES = ["en", "zh", "ja", "ko", "de", "fr", "es", "ru", "el", "ar", "he"] as const;

interface Props {
  id: string;
  autosave: Autosave;
  purpose: "tailor" | "translate";
  onClose: () => void;
}

export function NewCopyDialog({ id, autosave, purpose, onClose }: Props) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const withKey = useIntents();
  const names = new Intl.DisplayNames(useLanguage(), { type: "language" });
  const original = autosave.current().document;
  const others = LANGUAGES.filter((language) => language !== original.language);
  const [language, setLanguage] = useState(others[0] ?? "en");
  const [title, setTitle] = useState("");
  const translates = purpose === "translate";
  const suggested = [original.title || original.basics.name, names.of(language)].filter(Boolean).join(" · ");

  const make = useAction(async () => {
    await autosave.flush();
    const request = translates ? { title: title || suggested, language } : { title };
    const copy = await withKey(request, (key) => {
      const params = { path: { id }, header: { "Idempotency-Key": key } };
      return body(api.POST("/api/v1/resumes/{id}/copies", { params, body: request }));
    });
    await navigate(`/resumes/${copy.id}`);
  });
  return (
    <Dialog title={t(`copies.${purpose}`)} onClose={onClose}>
      <p>{t(`copies.${purpose}Text`)}</p>
      <Form onSubmit={make.run}>
        {translates && (
          <Choice
            look="segments"
            legend={t("copies.language")}
            options={others.map((value) => ({ value, label: names.of(value) }))}
            value={language}
            onChange={setLanguage}
          />
        )}
        <Field
          label={t("copies.name")}
          placeholder={translates ? suggested : t("copies.namePrompt")}
          required={!translates}
          maxLength={500}
          value={title}
          onChange={setTitle}
        />
        <ErrorNotice error={make.error} />
        <div className="actions end">
          <Button type="submit" look="primary" busy={make.isPending}>
            {t("copies.make")}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
