import { v4 as uuid } from "uuid";

import type { ResumeDocument } from "../../api/types";
import { session } from "../../session/session";
import { storage } from "../../storage";

/** What has been typed and is not yet known to be on the server. */
export interface Draft {
  /** The user who typed it. */
  owner: string | undefined;
  document: ResumeDocument;
  /** The saved version that the changes were made to. */
  version: number;
  /** A save whose answer never came. */
  unconfirmed: ResumeDocument | null;
  writtenAt: number;
}

const PREFIX = "vitae.draft.";
const prefix = (resumeId: string) => `${PREFIX}${resumeId}.`;

const newestFirst = (keyPrefix: string) =>
  storage
    .keys(keyPrefix)
    .flatMap((key) => {
      const draft = storage.read(key) as Draft | null;
      const [resumeId = ""] = key.slice(PREFIX.length).split(".");
      return draft ? [{ key, resumeId, ...draft }] : [];
    })
    .sort((a, b) => b.writtenAt - a.writtenAt);

export const drafts = {
  /** Each open editor has its own key, so that a save in one tab cannot clear another's draft. */
  newKey: (resumeId: string) => prefix(resumeId) + uuid(),

  newest: (resumeId: string) => newestFirst(prefix(resumeId))[0],

  ownedBy: (userId: string | undefined) => newestFirst(PREFIX).filter(({ owner }) => owner === userId),

  /** Keeps nothing after a sign-out, when a closing editor would put back what was just cleared. */
  keep: (key: string, draft: Omit<Draft, "writtenAt">) =>
    session.current() !== null && storage.write(key, { ...draft, writtenAt: Date.now() }),

  discard: (key: string) => storage.write(key, null),

  discardAll: (resumeId: string) => {
    for (const key of storage.keys(prefix(resumeId))) drafts.discard(key);
  },
};
