// What every template shares: the resume, its text, and the rules for breaking pages.

#let resume = json("resume.json")
#let zh = resume.language == "zh"

#let ink = rgb("#1c2127")
#let muted = rgb("#555d68")
// Darkened where it must be, so that a pale choice can still be read on white.
#let accent = {
  let (lightness, chroma, hue, _) = oklch(rgb(resume.accent)).components()
  if lightness <= 55% { rgb(resume.accent) } else { rgb(oklch(55%, chroma, hue)) }
}

// A Latin family, then the fonts for all other scripts.
#let stack-of(family) = (
  // Chinese sets these marks full width, so they are left to its own font.
  if zh { (name: family, covers: regex("[^“”—…]")) } else { family },
  "Noto Sans SC", "Source Sans 3", "Noto Sans KR", "Vazirmatn", "Noto Sans Hebrew", "Noto Emoji",
)
#let sans = stack-of("Source Sans 3")
#let serif = stack-of("Source Serif 4")

// A break mark in a run of its own steers the line breaker, but yields no glyph and so no text.
#let (may-break, no-break) = ("\u{200b}", "\u{2060}")
#let (may-break-run, no-break-run) = (text(fallback: false, may-break), text(fallback: false, no-break))
#let unmark(marked) = marked.split(may-break).map(piece => piece.split(no-break).join(no-break-run)).join(may-break-run)

// Prints a line of the resume. `none` stays `none`.
#let put(line, underline-links: false) = if line != none {
  let body = for run in line.runs {
    let body = [#unmark(run.text)]
    if run.whole and not line.rtl { body = box(body) }
    if run.bold { body = strong(body) }
    if run.italic { body = emph(body) }
    if run.link != none {
      if underline-links { body = underline(offset: 1.8pt, stroke: 0.4pt, evade: false, text(fill: accent, body)) }
      body = link(run.link, body)
    }
    body
  }
  if line.rtl { text(dir: rtl, body) } else { body }
}

// Prints a line in a style, or nothing at all.
#let styled(line, ..style) = if line != none { text(..style, put(line)) }

// Joins the parts that are there, so a missing one leaves no separator behind.
#let joined(separator, ..parts) = parts.pos().filter(part => part != none).join(separator)
// Moves to the next line rather than break, if it fits on one.
#let whole(body) = if body != none { box(body) }
#let dot = text(fill: muted, "\u{a0}· ")

#let prose(line) = block(breakable: not line.short, width: 100%, par(put(line, underline-links: true)))

// An entry: its head never ends a page if anything follows it.
#let entry(item, head, gap: 0pt) = {
  let body = {
    if item.summary != none { prose(item.summary) }
    if item.bullets != () { list(..item.bullets.map(prose)) }
    if item.keywords != none { par(styled(item.keywords, fill: muted)) }
  }
  block(above: gap, width: 100%, breakable: false, sticky: body != none, head)
  body
}

#let page-setup(body, font: sans, size: 10pt, ..page-options) = {
  set document(title: resume.title, author: resume.author, date: none)
  // Past 1.5 em from line to line, text extractors stop seeing a paragraph.
  let leading = if zh { 0.77em } else { 0.6em }
  let spacing = if zh { 0.95em } else { 0.73em }
  set text(
    font: font, size: size, fill: ink, lang: resume.language,
    // Each of these would change what a program reads out of the PDF.
    hyphenate: false, ligatures: false, cjk-latin-spacing: none, overhang: false,
    // One line height for every script.
    top-edge: 0.72em, bottom-edge: "baseline",
  )
  set par(leading: leading, spacing: spacing, linebreaks: "simple")
  set block(spacing: spacing)
  set align(left)
  set list(marker: text(font: "Source Sans 3", fill: accent, "•"), indent: 0.15em, body-indent: 0.55em, spacing: spacing)
  set page(
    paper: if resume.paper == "letter" { "us-letter" } else { "a4" },
    footer: context {
      let pages = counter(page).final().first()
      if pages > 1 { align(right, text(font: sans, size: 8pt, fill: muted, [#here().page() / #pages])) }
    },
    ..page-options,
  )
  body
}
