import { FileUp } from "lucide-react";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";

import { api, body } from "../../api/client";
import { Problem, statusOf } from "../../api/problem";
import { upload } from "../../api/upload";
import { useAction } from "../../api/useAction";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Action } from "../parts/Action";
import type { BulkGrantRow } from "../types";
import { RowTable } from "./RowTable";

/** The server's limit. */
const MAX_BYTES = 2 * 1024 * 1024;
const ROWS_AT_A_TIME = 50;

/** The bytes go as they are, because the server works out how Excel encoded them. */
const asCsv = (bytes: ArrayBuffer) => upload(bytes, "text/csv");

/** Chooses a file, shows how it was read, and starts it: as a new batch, or as more of `batchName`. */
export function Upload({ batchName }: { batchName?: string }) {
  const { t } = useTranslation();
  const input = useRef<HTMLInputElement>(null);
  const preview = useAction(async (file: File) => {
    if (file.size > MAX_BYTES) throw new Problem(413, "too-large");
    // Kept, so that what is granted is what was shown, even if the file is saved again meanwhile.
    const bytes = await file.arrayBuffer();
    const { items } = await body(api.POST("/api/v1/admin/bulk-grants/preview", asCsv(bytes)));
    return { bytes, rows: items, name: batchName ?? file.name.replace(/\.\w+$/, "") };
  });
  return (
    <>
      <section className="card toolbar-row upload">
        <p>{t(batchName ? "console.grants.againText" : "console.grants.format")}</p>
        <Button icon={FileUp} busy={preview.isPending} onClick={() => input.current?.click()}>
          {t(batchName ? "console.grants.again" : "console.grants.choose")}
        </Button>
        <input
          ref={input}
          hidden
          type="file"
          accept=".csv,.tsv,.txt,text/csv"
          onChange={({ target }) => {
            if (target.files?.[0]) preview.run(target.files[0]);
            // Or choosing the same file again, corrected, would do nothing.
            target.value = "";
          }}
        />
      </section>
      {statusOf(preview.error) === 413 ? (
        <Notice tone="error">{t("console.grants.tooLarge")}</Notice>
      ) : (
        <FileError error={preview.error} />
      )}
      {preview.data && <Preview {...preview.data} onStarted={preview.reset} />}
    </>
  );
}

/** The app's own wording of an unreadable file is about resumes. */
function FileError({ error }: { error: unknown }) {
  const { t } = useTranslation();
  if (!(error instanceof Problem && error.status === 422)) return <ErrorNotice error={error} />;
  return <Notice tone="error">{t("console.grants.unreadable", { detail: error.detail })}</Notice>;
}

interface PreviewProps {
  bytes: ArrayBuffer;
  rows: BulkGrantRow[];
  name: string;
  onStarted: () => void;
}

function Preview({ bytes, rows, onStarted, ...file }: PreviewProps) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [name, setName] = useState(file.name);
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  const ready = rows.filter(({ state }) => state === "pending");
  const refused = rows.filter(({ state }) => state === "refused");
  const start = async (reason: string) => {
    const params = { query: { name: name.trim(), reason } };
    const { id } = await body(api.POST("/api/v1/admin/bulk-grants", { params, ...asCsv(bytes) }));
    await navigate(`/console/grants/${id}`);
    onStarted();
  };
  return (
    <section className="stack">
      <div className="toolbar-row">
        <div role="status">
          <h2>{t("console.grants.preview")}</h2>
          <p>{t("console.grants.summary", { ready: ready.length, refused: refused.length })}</p>
        </div>
        {ready.length > 0 && (
          <Action
            look="primary"
            label={t("console.grants.start", { count: ready.length })}
            title={t("console.grants.startTitle")}
            done={t("console.grants.started")}
            objection={name.trim() ? undefined : t("console.grants.noName")}
            send={start}
          >
            <Field
              label={t("console.grants.name")}
              hint={t("console.grants.nameHint")}
              maxLength={200}
              value={name}
              onChange={setName}
            />
          </Action>
        )}
      </div>
      <RowTable rows={[...refused, ...ready].slice(0, shown)} />
      {shown < rows.length && <Button onClick={() => setShown(shown * 2)}>{t("common.more")}</Button>}
    </section>
  );
}
