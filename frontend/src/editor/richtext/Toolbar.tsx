import { type Editor, useEditorState } from "@tiptap/react";
import { Bold, Italic, Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { IconButton } from "../../ui/Button";

interface Props {
  editor: Editor;
  onLink: () => void;
  children: ReactNode;
}

export function Toolbar({ editor, onLink, children }: Props) {
  const { t } = useTranslation();
  const active = useEditorState({
    editor,
    selector: () => ({
      bold: editor.isActive("bold"),
      italic: editor.isActive("italic"),
      link: editor.isActive("link"),
    }),
  });
  return (
    // A press must not take the focus from the text, or the toolbar would vanish under it.
    <div className="toolbar" onMouseDown={(event) => event.preventDefault()}>
      <IconButton
        icon={Bold}
        label={t("text.bold")}
        aria-pressed={active.bold}
        onClick={() => editor.chain().focus().toggleBold().run()}
      />
      <IconButton
        icon={Italic}
        label={t("text.italic")}
        aria-pressed={active.italic}
        onClick={() => editor.chain().focus().toggleItalic().run()}
      />
      <IconButton icon={Link2} label={t("text.link")} aria-pressed={active.link} onClick={onLink} />
      {children}
    </div>
  );
}
