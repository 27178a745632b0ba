import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";

import { api, body } from "../api/client";
import type { Autosave } from "../editor/autosave/Autosave";
import { loadResume } from "../resumes/requests";

/** How the open copy differs from its main resume. It also keeps an idle editor up with that one. */
export function useDifferences(id: string, autosave: Autosave, unsaved: boolean) {
  const queryClient = useQueryClient();
  useEffect(() => {
    const catchUp = async () => {
      autosave.catchUp(await loadResume(id));
      await queryClient.invalidateQueries({ queryKey: ["differences", id] });
    };
    // If this fails, the next save reports the clash.
    const onFocus = () => void catchUp().catch(() => undefined);
    window.addEventListener("focus", onFocus);
    return () => window.removeEventListener("focus", onFocus);
  }, [id, autosave, queryClient]);

  // Enabled anew after each save, which fetches again.
  return useQuery({
    queryKey: ["differences", id],
    queryFn: () => body(api.GET("/api/v1/resumes/{id}/differences", { params: { path: { id } } })),
    enabled: !unsaved,
    gcTime: 0,
  });
}
