import { Check, ChevronLeft, CloudOff, Ellipsis, Eye, Palette, PenLine } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import type { Resume } from "../api/types";
import { LanguageSwitch } from "../layout/LanguageSwitch";
import type { SaveState } from "./autosave/Autosave";
import { SaveNotice } from "./autosave/SaveNotice";
import { useAutosave } from "./autosave/useAutosave";
import { DesignPanel } from "./DesignPanel";
import { ExportMenu } from "./ExportMenu";
import { ContentPanel } from "./form/ContentPanel";
import { field } from "./form/edit";
import { Preview } from "./Preview";

const VIEWS = [
  ["content", PenLine],
  ["design", Palette],
  ["preview", Eye],
] as const;

export function Editor({ resume }: { resume: Resume }) {
  const { t } = useTranslation();
  const [autosave, state] = useAutosave(resume);
  const [view, setView] = useState<(typeof VIEWS)[number][0]>("content");
  const { document } = state;
  const fallbackName = document.basics.name || t("resumes.untitled");
  const name = document.title || fallbackName;
  return (
    <div className="editor" data-view={view}>
      <title>{`${name} · Vitae`}</title>
      <header className="editor-bar">
        <Link className="icon-button" to="/resumes" aria-label={t("editor.back")} title={t("editor.back")}>
          <ChevronLeft />
        </Link>
        <input
          className="editor-title"
          aria-label={t("editor.name")}
          placeholder={fallbackName}
          value={document.title}
          onChange={({ target: { value } }) => field(autosave.edit, "title")(() => value)}
        />
        <SaveStatus {...state} />
        <LanguageSwitch />
        <ExportMenu id={resume.id} autosave={autosave} />
      </header>
      <main id="main" className="editor-body">
        <h1 className="visually-hidden">{name}</h1>
        <div className="editor-notice">
          <SaveNotice id={resume.id} autosave={autosave} state={state} />
        </div>
        <div className="editor-views">
          {VIEWS.map(([name, Icon]) => (
            <button
              key={name}
              type="button"
              className={`view-${name}`}
              aria-pressed={view === name}
              onClick={() => setView(name)}
            >
              <Icon /> {t(`editor.${name}`)}
            </button>
          ))}
        </div>
        {/* Hidden, not removed, so that open entries stay open. */}
        <div className="editor-panel" hidden={view === "design"}>
          <ContentPanel document={document} edit={autosave.edit} />
        </div>
        {view === "design" && (
          <div className="editor-panel">
            <DesignPanel document={document} edit={autosave.edit} />
          </div>
        )}
        <Preview document={document} />
      </main>
    </div>
  );
}

function SaveStatus({ unsaved, error }: SaveState) {
  const { t } = useTranslation();
  const status = error ? "unsaved" : unsaved ? "saving" : "saved";
  const Icon = { unsaved: CloudOff, saving: Ellipsis, saved: Check }[status];
  return (
    <span className={`save-status ${status}`}>
      <Icon /> {t(`save.${status}`)}
    </span>
  );
}
