import { isTransient, retryDelayMs, statusOf } from "../../api/problem";
import type { Resume, ResumeDocument } from "../../api/types";
import { saveResume } from "../../resumes/requests";
import { session } from "../../session/session";
import { UndoStack } from "../undo/UndoStack";
import { drafts } from "./drafts";

const DELAY_MS = 700;

export interface SaveState {
  document: ResumeDocument;
  unsaved: boolean;
  /** Why the last save failed, until one succeeds. */
  error: Error | null;
  /** False if the browser refused to store the draft. */
  keptLocally: boolean;
  canUndo: boolean;
  canRedo: boolean;
}

/**
 * Holds the document being edited, and saves it.
 *
 * Every edit is in a local draft before `edit` returns, and the draft goes only when the server
 * has that very document or the writer chooses another. One save is in flight at a time.
 */
export class Autosave {
  private state: SaveState;
  private version: number;
  private unconfirmed: ResumeDocument | null;
  private readonly owner = session.current()?.userId;
  private readonly draftKey: string;
  private inheritedKey: string | undefined;
  private saving: Promise<void> | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failures = 0;
  private open = false;
  private steps = new UndoStack<ResumeDocument>();
  private readonly listeners = new Set<() => void>();

  constructor(private readonly resume: Resume) {
    // A draft is saved against the version it was made from, so the server decides if it clashes.
    const draft = drafts.newest(resume.id);
    const { document, version } = draft ?? resume;
    this.state = {
      document,
      unsaved: draft !== undefined,
      error: null,
      keptLocally: true,
      canUndo: false,
      canRedo: false,
    };
    this.version = version;
    this.unconfirmed = draft?.unconfirmed ?? null;
    this.inheritedKey = draft?.key;
    this.draftKey = drafts.newKey(resume.id);
  }

  current = () => this.state;

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  start() {
    this.open = true;
    this.update({});
    this.saveInBackground();
  }

  /** Makes one last try. If that fails, the draft waits for the next visit. */
  stop() {
    this.open = false;
    return this.flush().catch(() => undefined);
  }

  edit = (change: (document: ResumeDocument) => ResumeDocument) => {
    const typingIn = window.document.activeElement?.closest(
      "input:not([type=radio], [type=checkbox]), textarea, [contenteditable]",
    );
    this.steps.record(this.state.document, typingIn);
    this.write(change(this.state.document));
  };

  travel(direction: "undo" | "redo") {
    const document = this.steps[direction](this.state.document);
    if (document) this.write(document);
  }

  private write(document: ResumeDocument) {
    this.update({ document, unsaved: true });
    // Typing does not put the save off, so a long paragraph is saved as it grows.
    if (!this.needsWriter()) this.timer ??= setTimeout(this.saveInBackground, DELAY_MS);
  }

  /** Resolves when the server has everything typed so far. */
  flush = (): Promise<void> => {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.saving ??= this.saveAll().finally(() => (this.saving = undefined));
    return this.saving;
  };

  saveInBackground = () => {
    // The failure is in `state.error`, where the editor shows it.
    this.flush().catch(() => undefined);
  };

  /** Settles a clash in favour of this tab. */
  overwrite(latest: Resume) {
    this.version = latest.version;
    return this.flush();
  }

  /** Drops the changes made in this tab. */
  replaceWith({ version, document }: Resume) {
    this.version = version;
    this.unconfirmed = null;
    // An undo from here would silently overwrite the version that was just chosen.
    this.steps = new UndoStack();
    this.update({ document, unsaved: false, error: null });
  }

  /** Takes a newer version, if that drops nothing. */
  catchUp(latest: Resume) {
    if (!this.state.unsaved && latest.version > this.version) this.replaceWith(latest);
  }

  /** Gives up on this resume, once the changes are safe in another. */
  abandon() {
    this.update({ unsaved: false, error: null });
  }

  private needsWriter() {
    return [401, 404, 412].includes(statusOf(this.state.error) ?? 0);
  }

  private async saveAll() {
    try {
      while (this.state.unsaved) await this.saveOnce();
      this.failures = 0;
    } catch (error) {
      clearTimeout(this.timer);
      const retry = this.open && isTransient(error);
      this.timer = retry
        ? setTimeout(this.saveInBackground, retryDelayMs(this.failures++, error))
        : undefined;
      this.update({ error: error as Error });
      throw error;
    }
  }

  private async saveOnce() {
    // If a save landed unseen, newer text would clash with it. Repeating it first is harmless,
    // as the server accepts a stale save that changes nothing, and tells us the version.
    const sent = (this.unconfirmed ??= this.state.document);
    this.update({});
    try {
      this.version = (await saveResume(this.resume.id, this.version, sent)).version;
    } catch (error) {
      // A 401 says nothing about an earlier try.
      if (isTransient(error) || statusOf(error) === 401) throw error;
      this.unconfirmed = null;
      // What was refused may have been corrected meanwhile.
      if (sent === this.state.document) throw error;
      return;
    }
    this.unconfirmed = null;
    this.update({ unsaved: sent !== this.state.document, error: null });
  }

  private update(change: Partial<SaveState>) {
    const next = { ...this.state, ...change };
    const { owner, version, unconfirmed } = this;
    const draft = { owner, document: next.document, version, unconfirmed };
    const keptLocally = next.unsaved ? drafts.keep(this.draftKey, draft) : drafts.discard(this.draftKey);
    if (keptLocally && this.inheritedKey) {
      drafts.discard(this.inheritedKey);
      this.inheritedKey = undefined;
    }
    this.state = { ...next, keptLocally, canUndo: this.steps.canUndo, canRedo: this.steps.canRedo };
    for (const listener of this.listeners) listener();
  }
}
