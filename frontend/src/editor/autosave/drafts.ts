import { v4 as uuid } from "uuid";

import type { ResumeDocument } from "../../api/types";
import { storage } from "../../storage";

/** What has been typed and is not yet known to be on the server. */
export interface Draft {
  document: ResumeDocument;
  /** The saved version that the changes were made to. */
  version: number;
  /** A save whose answer never came. */
  unconfirmed: ResumeDocument | null;
  writtenAt: number;
}

const prefix = (resumeId: string) => `vitae.draft.${resumeId}.`;

export const drafts = {
  /** Each open editor has its own key, so that a save in one tab cannot clear another's draft. */
  newKey: (resumeId: string) => prefix(resumeId) + uuid(),

  newest: (resumeId: string) =>
    storage
      .keys(prefix(resumeId))
      .flatMap((key) => {
        const draft = storage.read(key) as Draft | null;
        return draft ? [{ key, ...draft }] : [];
      })
      .sort((a, b) => b.writtenAt - a.writtenAt)[0],

  keep: (key: string, draft: Omit<Draft, "writtenAt">) =>
    storage.write(key, { ...draft, writtenAt: Date.now() }),

  discard: (key: string) => storage.write(key, null),

  discardAll: (resumeId: string) => {
    for (const key of storage.keys(prefix(resumeId))) drafts.discard(key);
  },
};
