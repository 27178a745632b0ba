import { useQuery } from "@tanstack/react-query";
import { Download, FileJson, FilePen, FileText, FileType } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { answer, api } from "../api/client";
import { slugOf, statusOf } from "../api/problem";
import { entitlementsQuery } from "../api/queries";
import { saveFile } from "../api/saveFile";
import { useAction, useIntents } from "../api/useAction";
import { describeError } from "../i18n/describe";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Menu, MenuItem } from "../ui/Menu";
import type { Autosave } from "./autosave/Autosave";

const FORMATS = [
  ["pdf", FileText],
  ["docx", FilePen],
  ["json-resume", FileJson],
  ["markdown", FileType],
] as const;

type Format = (typeof FORMATS)[number][0];

async function download(id: string, format: Format, key: string) {
  const file = await answer(
    api.POST("/api/v1/resumes/{id}/exports", {
      params: { path: { id }, header: { "Idempotency-Key": key } },
      body: { format },
      parseAs: "blob",
    }),
  );
  saveFile(file);
}

export function ExportMenu({ id, autosave }: { id: string; autosave: Autosave }) {
  const { t } = useTranslation();
  const withKey = useIntents();
  const { data: allowance, refetch } = useQuery(entitlementsQuery);
  const exporting = useAction(async (format: Format) => {
    // The server prints what it has saved.
    await autosave.flush();
    await withKey([format, autosave.current().document], (key) => download(id, format, key));
    void refetch();
  });
  const { error, reset } = exporting;
  const mustPay = statusOf(error) === 402;
  const wall = slugOf(error) === "membership-required" ? "export.needMembership" : "export.needExports";
  return (
    <>
      <Menu look="primary" icon={Download} label={t("export.menu")} busy={exporting.isPending}>
        {FORMATS.map(([format, icon]) => (
          <MenuItem
            key={format}
            icon={icon}
            label={t(`export.${format}`)}
            hint={t(`export.${format}Hint`)}
            onClick={() => exporting.run(format)}
          />
        ))}
        {allowance && !allowance.unlimited && (
          <p className="menu-note">{t("export.allowance", { count: allowance.exports_left })}</p>
        )}
      </Menu>
      {error && (
        <Dialog title={t(mustPay ? wall : "export.failed")} onClose={reset}>
          <p>{describeError(t, error)}</p>
          <div className="actions end">
            <Button onClick={reset}>{t("export.keepWriting")}</Button>
            {mustPay && (
              <Link className="button primary" to={`/pricing?resume=${id}`}>
                {t("common.seePlans")}
              </Link>
            )}
          </div>
        </Dialog>
      )}
    </>
  );
}
