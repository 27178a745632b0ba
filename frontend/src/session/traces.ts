import { forgetDeparture } from "../billing/departure";
import { drafts } from "../editor/autosave/drafts";
import { session } from "./session";

// Signing out leaves nothing of the person in storage. Each tab clears it as it hears, since it may
// have written a draft just before. A sign-in that merely ends keeps its drafts.
let userId = session.current()?.userId;
session.subscribe(() => {
  const now = session.current();
  if (userId && !now) {
    for (const { key } of drafts.ownedBy(userId)) drafts.discard(key);
    forgetDeparture();
  }
  userId = now?.userId;
});
