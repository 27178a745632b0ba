import type { JSONContent } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";

import type { Span } from "../../api/types";

/** Tiptap's form of the spans: one paragraph, in which a line feed is a hard break. */
export function toContent(spans: Span[]): JSONContent {
  const content = spans.flatMap(({ text, bold, italic, link }) => {
    const marks = [
      ...(link ? [{ type: "link", attrs: { href: link } }] : []),
      ...(bold ? [{ type: "bold" }] : []),
      ...(italic ? [{ type: "italic" }] : []),
    ];
    const pieces = text.split(/(\n)/).filter(Boolean);
    return pieces.map((piece) =>
      piece === "\n" ? { type: "hardBreak" } : { type: "text", text: piece, marks },
    );
  });
  return { type: "doc", content: [{ type: "paragraph", content }] };
}

export function toParagraphs(doc: Node): Span[][] {
  return doc.children.map((paragraph) => paragraph.children.map(toSpan));
}

function toSpan(node: Node): Span {
  const span: Span = { text: node.text ?? "\n" };
  for (const { type, attrs } of node.marks) {
    if (type.name === "bold") span.bold = true;
    if (type.name === "italic") span.italic = true;
    if (type.name === "link") span.link = attrs.href as string;
  }
  return span;
}

export const joinLines = (paragraphs: Span[][]): Span[] =>
  paragraphs.flatMap((spans, index) => (index === 0 ? spans : [{ text: "\n" }, ...spans]));
