import "./checks.css";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import type { ResumeDocument } from "../api/types";
import { ErrorNotice } from "../ui/Notice";
import { Loading } from "../ui/states";
import { Faults } from "./Faults";
import { Posting } from "./Posting";

/** Stays mounted while hidden, so that a pasted posting outlasts a visit to a field. */
export function ChecksPanel({ document, shown }: { document: ResumeDocument; shown: boolean }) {
  const { t } = useTranslation();
  const [posting, setPosting] = useState("");
  // The title is not printed, so typing it asks for no new check.
  const request = { document: { ...document, title: "" }, posting };
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["check", shown && request],
    queryFn: () => body(api.POST("/api/v1/resumes/check", { body: request })),
    enabled: shown,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
  return (
    <div className="editor-panel" hidden={!shown}>
      <div className="checks" aria-busy={isFetching}>
        <ErrorNotice error={error} onRetry={refetch} />
        <section>
          <h2>{t("checks.faults")}</h2>
          {data ? <Faults faults={data.faults} document={document} /> : !error && <Loading />}
        </section>
        <Posting terms={data?.terms} busy={isFetching && posting !== ""} onSubmit={setPosting} />
        <section>
          <h2>{t("checks.text")}</h2>
          <p>{t("checks.textHint")}</p>
          {data?.pages.map((text, index) => (
            <details key={index}>
              <summary>{t("editor.page", { number: index + 1 })}</summary>
              <pre>{text}</pre>
            </details>
          ))}
        </section>
      </div>
    </div>
  );
}
