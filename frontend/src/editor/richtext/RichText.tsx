import Bold from "@tiptap/extension-bold";
import Document from "@tiptap/extension-document";
import HardBreak from "@tiptap/extension-hard-break";
import Italic from "@tiptap/extension-italic";
import Link from "@tiptap/extension-link";
import Paragraph from "@tiptap/extension-paragraph";
import Text from "@tiptap/extension-text";
import { EditorContent, useEditor } from "@tiptap/react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";

import type { Span } from "../../api/types";
import { LinkDialog } from "./LinkDialog";
import { cleanHtml, cleanText } from "./paste";
import { joinLines, toContent, toParagraphs } from "./spans";
import { Toolbar } from "./Toolbar";

// No automatic links: "ASP.NET" is a skill, not an address.
const link = Link.configure({ autolink: false, openOnClick: false });
const extensions = [Document, Paragraph, Text, HardBreak, Bold, Italic, link];

interface Props {
  label: string;
  placeholder?: string;
  value: Span[];
  /** `offset` is where the caret is in its paragraph. */
  onChange: (paragraphs: Span[][], offset: number) => void;
  /** Each new object moves the keyboard's focus here. */
  caret?: { offset: number };
  /** More buttons for the toolbar. */
  controls?: ReactNode;
  onEraseEmpty?: () => void;
}

export function RichText({ label, placeholder, value, onChange, caret, controls, onEraseEmpty }: Props) {
  const [linking, setLinking] = useState(false);
  // A long list of highlights builds only the toolbars that get used.
  const [visited, setVisited] = useState(false);
  const [content] = useState(() => toContent(value));
  const shown = useRef(JSON.stringify(value));
  // With a new object at each render, Tiptap would reconfigure every open editor at every keystroke.
  const editorProps = useMemo(
    () => ({
      attributes: { role: "textbox", "aria-multiline": "true", "aria-label": label, dir: "auto" },
      transformPastedHTML: cleanHtml,
      transformPastedText: cleanText,
    }),
    [label],
  );
  const editor = useEditor({
    extensions,
    content,
    // The content security policy refuses a style element, so its rules are in editor-form.css.
    injectCSS: false,
    // `__init__` and `2*3*4` are text, not Markdown.
    enableInputRules: false,
    enablePasteRules: false,
    editorProps,
    onUpdate: ({ editor: { state } }) => {
      const paragraphs = toParagraphs(state.doc);
      shown.current = JSON.stringify(joinLines(paragraphs));
      onChange(paragraphs, state.selection.$head.parentOffset);
    },
  });

  // The value may also change from outside: by an undo, a bullet that was split, or another tab's version.
  useLayoutEffect(() => {
    const wanted = JSON.stringify(value);
    if (wanted === shown.current) return;
    shown.current = wanted;
    editor.commands.setContent(toContent(value), { emitUpdate: false });
  }, [editor, value]);

  // Tiptap's own `focus` waits a frame, in which a quick typist's next letter would go astray.
  useLayoutEffect(() => {
    if (!caret || editor.isDestroyed) return;
    editor.commands.setTextSelection(Math.min(1 + caret.offset, editor.state.doc.content.size));
    editor.view.focus();
  }, [editor, caret]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "k" && (event.ctrlKey || event.metaKey)) setLinking(true);
    else if (event.key === "Backspace" && onEraseEmpty && value.length === 0) onEraseEmpty();
    else return;
    event.preventDefault();
  };
  return (
    <div className="box rich-text" onFocus={() => setVisited(true)}>
      <EditorContent
        editor={editor}
        data-placeholder={value.length === 0 ? placeholder : undefined}
        onKeyDownCapture={onKeyDown}
      />
      {visited && (
        <Toolbar editor={editor} onLink={() => setLinking(true)}>
          {controls}
        </Toolbar>
      )}
      {linking && <LinkDialog editor={editor} onClose={() => setLinking(false)} />}
    </div>
  );
}

type FieldProps = Pick<Props, "label" | "placeholder" | "value"> & {
  onChange: (spans: Span[]) => void;
  "data-field"?: string;
};

export function RichTextField({ onChange, "data-field": address, ...props }: FieldProps) {
  return (
    <div className="field wide prose" data-field={address}>
      <span className="label" aria-hidden>
        {props.label}
      </span>
      <RichText {...props} onChange={(paragraphs) => onChange(joinLines(paragraphs))} />
    </div>
  );
}
