import { parseStyledHtml } from "./styledHtml";

/** The mark of a pasted list item. The resume draws its own. */
const LIST_MARK = /^\s*[•·▪◦●■§\uf0a7\uf0b7]\s+/gm;

export const cleanText = (text: string) => text.replace(LIST_MARK, "");

/** Tiptap keeps only bold, italic and links. This removes what would get through as text. */
export function cleanHtml(html: string) {
  const body = parseStyledHtml(html);
  for (const wordListMark of body.querySelectorAll('[data-style*="mso-list:Ignore" i]'))
    wordListMark.remove();
  for (const paragraph of body.querySelectorAll("p")) if (!paragraph.textContent.trim()) paragraph.remove();
  return body.innerHTML.replaceAll("&nbsp;", " ");
}
