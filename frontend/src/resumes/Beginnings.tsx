import { useQueryClient } from "@tanstack/react-query";
import { BookOpenText, LoaderCircle, type LucideIcon, Plus, Upload } from "lucide-react";
import { useRef } from "react";
import { useTranslation } from "react-i18next";
import { Link, useNavigate } from "react-router";

import { useAction, useIntents } from "../api/useAction";
import { useLanguage } from "../i18n";
import { Dialog } from "../ui/Dialog";
import { ErrorNotice } from "../ui/Notice";
import { createResume, importResume } from "./requests";
import { Warnings } from "./Warnings";

/** The three ways to begin a resume: blank, from the example, or from a file. */
export function Beginnings() {
  const { t } = useTranslation();
  const language = useLanguage();
  const navigate = useNavigate();
  const queryClient = useQueryClient();
  const withKey = useIntents();
  const picker = useRef<HTMLInputElement>(null);

  const begin = useAction(async (source: "blank" | "example" | File) => {
    const beginning = { language, example: source === "example" };
    const { id, warnings } =
      source instanceof File
        ? await importResume(source)
        : { ...(await withKey(beginning, (key) => createResume(beginning, key))), warnings: [] };
    if (warnings.length > 0) await queryClient.invalidateQueries({ queryKey: ["resumes"] });
    else await navigate(`/resumes/${id}`);
    return { id, warnings };
  });
  const running = begin.isPending ? begin.variables : undefined;

  return (
    <>
      <div className="beginnings">
        <Way name="blank" icon={Plus} busy={running === "blank"} onClick={() => begin.run("blank")} />
        <Way
          name="example"
          icon={BookOpenText}
          busy={running === "example"}
          onClick={() => begin.run("example")}
        />
        <Way
          name="import"
          icon={Upload}
          busy={running instanceof File}
          onClick={() => picker.current?.click()}
        />
        <input
          ref={picker}
          hidden
          type="file"
          onChange={({ target }) => {
            if (target.files?.[0]) begin.run(target.files[0]);
            // Lets the same file be chosen again, once it has been corrected.
            target.value = "";
          }}
        />
      </div>
      <ErrorNotice error={begin.error} />
      {begin.data && begin.data.warnings.length > 0 && (
        <Dialog title={t("resumes.imported")} onClose={begin.reset}>
          <Warnings warnings={begin.data.warnings} />
          <div className="actions end">
            <Link className="button primary" to={`/resumes/${begin.data.id}`}>
              {t("resumes.open")}
            </Link>
          </div>
        </Dialog>
      )}
    </>
  );
}

interface WayProps {
  name: "blank" | "example" | "import";
  icon: LucideIcon;
  busy: boolean;
  onClick: () => void;
}

function Way({ name, icon: Icon, busy, onClick }: WayProps) {
  const { t } = useTranslation();
  return (
    <button type="button" className="card" aria-busy={busy} onClick={onClick}>
      <span className="emblem">{busy ? <LoaderCircle className="spin" /> : <Icon />}</span>
      <span>
        {t(`resumes.${name}`)} <small>{t(`resumes.${name}Hint`)}</small>
      </span>
    </button>
  );
}
