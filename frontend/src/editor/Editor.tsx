import { Check, ChevronLeft, CloudOff, Ellipsis, Eye, ListChecks, Palette, PenLine } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import type { Resume } from "../api/types";
import { CopyNotice } from "../copies/CopyNotice";
import { LibraryMenu } from "../copies/LibraryMenu";
import { ChecksPanel } from "../checks/ChecksPanel";
import { LanguageSwitch } from "../layout/LanguageSwitch";
import type { SaveState } from "./autosave/Autosave";
import { SaveNotice } from "./autosave/SaveNotice";
import { useAutosave } from "./autosave/useAutosave";
import { DesignPanel } from "./design/DesignPanel";
import { ExportMenu } from "./ExportMenu";
import { ContentPanel } from "./form/ContentPanel";
import { field } from "./form/edit";
import { Preview } from "./Preview";
import { focusField, RevealContext } from "./reveal";
import { UndoButtons } from "./undo/UndoButtons";

const VIEWS = [
  ["content", PenLine],
  ["design", Palette],
  ["checks", ListChecks],
  ["preview", Eye],
] as const;

export function Editor({ resume }: { resume: Resume }) {
  const { t } = useTranslation();
  const [autosave, state] = useAutosave(resume);
  const [view, setView] = useState<(typeof VIEWS)[number][0]>("content");
  const { document } = state;
  const fallbackName = document.basics.name || t("resumes.untitled");
  const name = document.title || fallbackName;
  const reveal = (address: string) => {
    setView("content");
    void focusField(address);
  };
  return (
    <RevealContext value={reveal}>
      <div className="editor" data-view={view}>
        <title>{`${name} · Vitae`}</title>
        <header className="editor-bar">
          <Link className="icon-button" to="/resumes" aria-label={t("editor.back")} title={t("editor.back")}>
            <ChevronLeft />
          </Link>
          <input
            className="editor-title"
            data-undoable
            aria-label={t("editor.name")}
            placeholder={fallbackName}
            value={document.title}
            onChange={({ target: { value } }) => field(autosave.edit, "title")(() => value)}
          />
          <UndoButtons autosave={autosave} state={state} />
          <SaveStatus {...state} />
          <LanguageSwitch />
          <LibraryMenu id={resume.id} autosave={autosave} />
          <ExportMenu id={resume.id} autosave={autosave} />
        </header>
        <main id="main" className="editor-body">
          <h1 className="visually-hidden">{name}</h1>
          <div className="editor-notice">
            <SaveNotice id={resume.id} autosave={autosave} state={state} />
            {resume.main_id && (
              <CopyNotice
                id={resume.id}
                mainId={resume.main_id}
                autosave={autosave}
                unsaved={state.unsaved}
              />
            )}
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
          <div className="editor-panel" data-undoable hidden={view !== "content" && view !== "preview"}>
            <ContentPanel document={document} edit={autosave.edit} />
          </div>
          {view === "design" && (
            <div className="editor-panel" data-undoable>
              <DesignPanel document={document} edit={autosave.edit} />
            </div>
          )}
          <ChecksPanel document={document} shown={view === "checks"} />
          <Preview document={document} />
        </main>
      </div>
    </RevealContext>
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
