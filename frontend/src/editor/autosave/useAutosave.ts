import { useEffect, useState, useSyncExternalStore } from "react";

import { queryClient } from "../../api/queryClient";
import type { Resume } from "../../api/types";
import { useSignedIn } from "../../session/session";
import { Autosave } from "./Autosave";

export function useAutosave(resume: Resume) {
  const [autosave] = useState(() => new Autosave(resume));
  const state = useSyncExternalStore(autosave.subscribe, autosave.current);
  const signedIn = useSignedIn();

  useEffect(() => {
    const listening = new AbortController();
    const warnIfUnsaved = (event: Event) => {
      if (autosave.current().unsaved) event.preventDefault();
    };
    window.addEventListener("beforeunload", warnIfUnsaved, listening);
    window.addEventListener("online", autosave.saveInBackground, listening);
    // A phone may end a hidden page without notice.
    document.addEventListener("visibilitychange", autosave.saveInBackground, listening);
    autosave.start();
    return () => {
      listening.abort();
      // The list may have loaded while this last save was on its way.
      void autosave.stop().then(() => queryClient.invalidateQueries({ queryKey: ["resumes"] }));
    };
  }, [autosave]);

  useEffect(() => {
    if (signedIn) autosave.saveInBackground();
  }, [autosave, signedIn]);

  return [autosave, state] as const;
}
