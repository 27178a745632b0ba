import { BookOpenText, LoaderCircle, type LucideIcon, Plus, Upload } from "lucide-react";
import { useRef } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";

import { useAction, useIntents } from "../api/useAction";
import { useLanguage } from "../i18n";
import { ImportDialog } from "../importing/ImportDialog";
import { readFile } from "../importing/requests";
import { ErrorNotice } from "../ui/Notice";
import { createResume } from "./requests";

/** The three ways to begin a resume: blank, from the example, or from a file. */
export function Beginnings() {
  const language = useLanguage();
  const navigate = useNavigate();
  const withKey = useIntents();
  const picker = useRef<HTMLInputElement>(null);

  const begin = useAction(async (source: "blank" | "example" | File) => {
    if (source instanceof File) return readFile(source);
    const beginning = { language, example: source === "example" };
    const { id } = await withKey(beginning, (key) => createResume(beginning, key));
    await navigate(`/resumes/${id}`);
    return null;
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
      {begin.data && <ImportDialog reading={begin.data} onClose={begin.reset} />}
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
