const MAX_STEPS = 200;
const PAUSE_MS = 1000;

/** Earlier and later states. They share all that did not change, so a step costs little. */
export class UndoStack<T> {
  private past: T[] = [];
  private future: T[] = [];
  private burst: { source: unknown; at: number } | undefined;

  get canUndo() {
    return this.past.length > 0;
  }

  get canRedo() {
    return this.future.length > 0;
  }

  /** Changes from one `source` with no pause between them, such as typing, are one step. */
  record(before: T, source: unknown) {
    const continues = source && this.burst?.source === source && Date.now() - this.burst.at < PAUSE_MS;
    if (!continues) this.past = [...this.past.slice(1 - MAX_STEPS), before];
    this.future = [];
    this.burst = { source, at: Date.now() };
  }

  undo = (present: T) => this.step(this.past, this.future, present);
  redo = (present: T) => this.step(this.future, this.past, present);

  private step(from: T[], to: T[], present: T) {
    const next = from.pop();
    if (next !== undefined) to.push(present);
    this.burst = undefined;
    return next;
  }
}
