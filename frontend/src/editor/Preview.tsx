import { useMutation } from "@tanstack/react-query";
import { ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { isTransient, retryDelayMs, statusOf } from "../api/problem";
import type { ResumeDocument } from "../api/types";
import { layOut } from "../resumes/requests";
import { Warnings } from "../resumes/Warnings";
import { useSignedIn } from "../session/session";
import { IconButton } from "../ui/Button";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Loading } from "../ui/states";
import { PreviewPage } from "./PreviewPage";

const PAUSE_MS = 250;
const RETRY_MS = 5000;

/** Follows the document with one request at a time, and keeps the last good pages on show. */
function useLayout(document: ResumeDocument) {
  const signedIn = useSignedIn();
  const [layout, setLayout] = useState<Awaited<ReturnType<typeof layOut>>>();
  const [error, setError] = useState<Error | null>(null);
  const { mutate, variables, isPending } = useMutation({
    mutationFn: async (asked: ResumeDocument) => setLayout(await layOut(asked, layout?.pages)),
    onSettled: (_, failure) => setError(failure),
  });

  const behind = variables !== document || isTransient(error) || statusOf(error) === 401;
  const delayMs = isTransient(error) ? Math.max(RETRY_MS, retryDelayMs(0, error)) : variables ? PAUSE_MS : 0;
  useEffect(() => {
    if (!signedIn || isPending || !behind) return;
    const timer = setTimeout(() => mutate(document), delayMs);
    return () => clearTimeout(timer);
  }, [signedIn, isPending, behind, delayMs, mutate, document]);

  return { layout, busy: behind || isPending, error: statusOf(error) === 401 ? null : error };
}

export function Preview({ document }: { document: ResumeDocument }) {
  const { t } = useTranslation();
  const { layout, busy, error } = useLayout(document);
  const [zoomed, setZoomed] = useState(false);
  return (
    <section className="preview" aria-label={t("editor.preview")} aria-busy={busy}>
      <div className={zoomed ? "preview-pages zoomed" : "preview-pages"} tabIndex={0}>
        <ErrorNotice error={error} />
        {layout && layout.warnings.length > 0 && (
          <Notice>
            <Warnings warnings={layout.warnings} />
          </Notice>
        )}
        {layout?.pages.map((page, index) => (
          // Keyed by place: the browser then shows the old picture until the new one is ready.
          <PreviewPage key={index} page={page} alt={t("editor.page", { number: index + 1 })} />
        ))}
        {!layout && !error && (
          <div className="sheet blank">
            <Loading />
          </div>
        )}
      </div>
      {layout && (
        <div className="preview-tools">
          {t("editor.pages", { count: layout.pages.length })}
          {layout.fitted && ` · ${t("studio.fitted", { percent: layout.fitted.text_percent })}`}
          <IconButton
            icon={zoomed ? ZoomOut : ZoomIn}
            label={t(zoomed ? "editor.zoomOut" : "editor.zoomIn")}
            onClick={() => setZoomed(!zoomed)}
          />
        </div>
      )}
    </section>
  );
}
