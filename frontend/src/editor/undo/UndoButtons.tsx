import { Redo2, Undo2 } from "lucide-react";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";

import { IconButton } from "../../ui/Button";
import type { Autosave, SaveState } from "../autosave/Autosave";

/** Text that is not the resume's, such as a job posting, keeps the browser's own undo. */
const isOtherText = (target: EventTarget | null) =>
  target instanceof Element &&
  (target.closest("dialog") !== null ||
    (target.matches("input, textarea") && !target.closest("[data-undoable]")));

export function UndoButtons({ autosave, state }: { autosave: Autosave; state: SaveState }) {
  const { t } = useTranslation();
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const key = event.key.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
      if (isOtherText(event.target)) return;
      event.preventDefault();
      autosave.travel(key === "y" || event.shiftKey ? "redo" : "undo");
    };
    window.addEventListener("keydown", onKeyDown, true);
    return () => window.removeEventListener("keydown", onKeyDown, true);
  }, [autosave]);
  return (
    <span className="undo-buttons">
      <IconButton
        icon={Undo2}
        label={t("studio.undo")}
        aria-disabled={!state.canUndo}
        onClick={() => autosave.travel("undo")}
      />
      <IconButton
        icon={Redo2}
        label={t("studio.redo")}
        aria-disabled={!state.canRedo}
        onClick={() => autosave.travel("redo")}
      />
    </span>
  );
}
