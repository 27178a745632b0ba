import { CopyPlus, History, Languages, Link2, Share2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Autosave } from "../editor/autosave/Autosave";
import { HistoryDialog } from "../history/HistoryDialog";
import { ShareDialog } from "../sharing/ShareDialog";
import { Menu, MenuItem } from "../ui/Menu";
import { NewCopyDialog } from "./NewCopyDialog";

const ENTRIES = [
  ["share", Link2, "sharing.title", "sharing.hint"],
  ["tailor", CopyPlus, "copies.tailor", "copies.tailorHint"],
  ["translate", Languages, "copies.translate", "copies.translateHint"],
  ["history", History, "history.title", "history.hint"],
] as const;

export function LibraryMenu({ id, autosave }: { id: string; autosave: Autosave }) {
  const { t } = useTranslation();
  const [open, setOpen] = useState<(typeof ENTRIES)[number][0]>();
  const dialog = { id, autosave, onClose: () => setOpen(undefined) };
  return (
    <div className="library">
      <Menu icon={Share2} label={t("library.menu")}>
        {ENTRIES.map(([name, icon, label, hint]) => (
          <MenuItem key={name} icon={icon} label={t(label)} hint={t(hint)} onClick={() => setOpen(name)} />
        ))}
      </Menu>
      {open === "share" && <ShareDialog {...dialog} />}
      {(open === "tailor" || open === "translate") && <NewCopyDialog purpose={open} {...dialog} />}
      {open === "history" && <HistoryDialog {...dialog} />}
    </div>
  );
}
