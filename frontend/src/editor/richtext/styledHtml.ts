/**
 * Reads pasted HTML under a content security policy that refuses style elements and attributes, even in
 * a document that is only parsed. Word and Google Docs mark bold and italic with just those.
 */

const STYLE_ELEMENT = /<style\b[^>]*>([^]*?)<\/style\s*>/gi;
const TAG = /<[a-z](?:"[^"]*"|'[^']*'|[^"'<>])*>/gi;

const EMPHASES = [
  { tag: "strong", tags: "b, strong", property: "font-weight", on: /^(bold|[5-9]\d\d)/ },
  { tag: "em", tags: "i, em", property: "font-style", on: /^(italic|oblique)/ },
];

type Styles = Map<Element, CSSStyleDeclaration>;

/** Each style attribute becomes `data-style`, and is read by script, which the policy allows. */
function parse(html: string) {
  const inert = html
    .replace(STYLE_ELEMENT, "")
    .replace(TAG, (tag) => tag.replace(/\sstyle(?=\s*=)/gi, " data-style"));
  // A parsed document runs no script and loads no image.
  const { body } = new DOMParser().parseFromString(inert, "text/html");
  const styles: Styles = new Map();
  const apply = (selector: string, css: (element: HTMLElement) => string) => {
    for (const element of body.querySelectorAll<HTMLElement>(selector)) {
      const style = styles.get(element) ?? document.createElement("span").style;
      style.cssText += css(element);
      styles.set(element, style);
    }
  };
  for (const [, css = ""] of html.matchAll(STYLE_ELEMENT)) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    for (const rule of sheet.cssRules) {
      if (rule instanceof CSSStyleRule) apply(rule.selectorText, () => rule.style.cssText);
    }
  }
  apply("[data-style]", ({ dataset }) => dataset.style ?? "");
  return { body, styles };
}

/** The nearest element that says anything decides: Google Docs wraps all in a `<b>` of normal weight. */
function has(styles: Styles, emphasis: (typeof EMPHASES)[number], element: HTMLElement | null): boolean {
  if (!element) return false;
  const value = styles.get(element)?.getPropertyValue(emphasis.property);
  if (value && value !== "inherit") return emphasis.on.test(value);
  return element.matches(emphasis.tags) || has(styles, emphasis, element.parentElement);
}

/** The body of `html` with no styles, and its bold and italic text in `<strong>` and `<em>`. */
export function parseStyledHtml(html: string) {
  const { body, styles } = parse(html);
  const elements = [body, ...body.querySelectorAll("*")];
  const formerTags = body.querySelectorAll(EMPHASES.map(({ tags }) => tags).join());
  for (const text of elements.flatMap(({ childNodes }) => [...childNodes])) {
    // Space between blocks is no text, and a tag around it would make it a paragraph.
    if (!(text instanceof Text) || /^\s*\n\s*$/.test(text.data)) continue;
    for (const { tag } of EMPHASES.filter((emphasis) => has(styles, emphasis, text.parentElement))) {
      const wrapper = body.ownerDocument.createElement(tag);
      text.replaceWith(wrapper);
      wrapper.append(text);
    }
  }
  for (const element of formerTags) element.replaceWith(...element.childNodes);
  return body;
}
