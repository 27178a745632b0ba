// The resume, its design settings, and how its text is printed. `parts.typ` and then a layout follow this file.

#let resume = json("resume.json")
// Typst reuses a function's results only while all that it names is unchanged. So helpers, show rules
// and the footer name `design`, which an edit leaves alone, and never `resume`.
#let design = for key in ("language", "rtl", "paper", "accent", "font", "text_percent", "spacing_percent", "margin_percent") {
  ((key): resume.at(key))
}
#let cjk = design.language in ("zh", "ja", "ko")
// The side where lines begin, and the side where they end.
#let (near, far) = if design.rtl { (right, left) } else { (left, right) }
#let sides(near: none, far: none) = {
  let (left, right) = if design.rtl { (far, near) } else { (near, far) }
  (left: left, right: right).pairs().filter(((_, value)) => value != none).to-dict()
}
// Turns a horizontal offset round on a right-to-left page.
#let forward = if design.rtl { -1 } else { 1 }
#let slanted = if cjk or design.rtl { "normal" } else { "italic" }

#let ink = rgb("#1c2127")
#let muted = rgb("#555d68")
#let hairline = rgb("#c9ced6")
// Darkened where it must be, so that a pale choice can still be read on white.
#let accent = {
  let (lightness, chroma, hue, _) = oklch(rgb(design.accent)).components()
  if lightness <= 55% { rgb(design.accent) } else { rgb(oklch(55%, chroma, hue)) }
}
#let tint(share) = color.mix((accent, share), (white, 100% - share), space: rgb)

// Every length of a layout goes through one of these, so a lower percent never takes more room.
#let sized(points) = points * 1pt * design.text_percent / 100
#let margin(millimetres) = millimetres * 1mm * design.margin_percent / 100
// Lines follow the setting half as much as entries do, so that they never touch.
#let line-spacing = (100 + design.spacing_percent) / 200
#let tall = cjk or design.language == "ar"
#let gap(points) = sized((if tall { 7.7 } else { 6 }) * line-spacing + (points - 6) * design.spacing_percent / 100)

// Each family with the factor that makes it look as large as the others.
#let families = (
  source-serif: ("Source Serif 4", 1), source-sans: ("Source Sans 3", 1.04), garamond: ("EB Garamond", 1.13),
  plex-sans: ("IBM Plex Sans", 0.97), inter: ("Inter", 0.93),
)
// The first of these gives Han characters their shapes.
#let han = (ja: ("JP", "SC", "KR"), ko: ("KR", "SC", "JP")).at(design.language, default: ("SC", "JP", "KR"))
#let with-all-scripts(family) = (
  {
    // Chinese and Japanese set these marks full width, so they are left to their own fonts.
    let left-out = if design.language in ("zh", "ja") { "“”—…" }
    // Garamond would draw `x^2` as a power, and `*source` as a symbol.
    if family == "EB Garamond" { left-out += "^*" }
    if left-out == none { family } else { (name: family, covers: regex("[^" + left-out + "]")) }
  },
  // The Han fonts have Greek and Cyrillic too, but full width.
  (name: "Source Sans 3", covers: regex("[\p{Latin}\p{Greek}\p{Cyrillic}^*]")),
  ..han.map(region => "Noto Sans " + region), "Source Sans 3", "Vazirmatn", "Noto Sans Hebrew", "Noto Emoji",
)

// A break mark in a run of its own steers the line breaker, but yields no glyph and so no text.
#let (may-break, no-break) = ("\u{200b}", "\u{2060}")
#let (may-break-run, no-break-run) = (text(fallback: false, may-break), text(fallback: false, no-break))
#let unmark(marked) = marked.split(may-break).map(piece => piece.split(no-break).join(no-break-run)).join(may-break-run)

// Tells the preview which field a piece came from. It takes no room.
#let field-end = [#metadata(none)<field-end>]
#let from-field(address, body) = if address == none { body } else [#metadata(address)<field>#body#field-end]

// Prints a line of the resume. `none` stays `none`.
#let put(line, underline-links: false) = if line != none {
  let body = from-field(line.field, for run in line.runs {
    let body = [#unmark(run.text)]
    if run.whole and not line.rtl { body = box(body) }
    if run.bold { body = strong(body) }
    if run.italic { body = emph(body) }
    if run.link != none {
      if underline-links { body = underline(offset: 1.8pt, stroke: 0.4pt, evade: false, text(fill: accent, body)) }
      body = link(run.link, body)
    }
    from-field(run.field, body)
  })
  if line.rtl == design.rtl { body } else { text(dir: if line.rtl { rtl } else { ltr }, body) }
}

#let plain(line) = if line == none { "" } else { line.runs.map(run => run.text).join() }
// Roughly how many Latin letters wide these lines are. A Han character is two.
#let breadth(..lines) = {
  let letters = lines.pos().map(plain).join()
  letters.clusters().len() + letters.matches(regex("[\u{2e80}-\u{d7af}]")).len()
}
// The same for the widest piece that cannot be broken.
#let widest-word(line) = calc.max(..plain(line).split(regex("[ \u{200b}\u{2e80}-\u{d7af}]")).map(word => word.clusters().len()))

// Prints a line in a style, or nothing at all.
#let styled(line, ..style) = if line != none { text(..style, put(line)) }

// Joins the parts that are there, so a missing one leaves no separator behind.
#let joined(separator, ..parts) = parts.pos().filter(part => part != none).join(separator)
// Moves to the next line rather than break, if it fits on one.
#let whole(body) = if body != none { box(body) }
#let dot = text(fill: muted, weight: 400, "\u{a0}· ")
#let colon = (zh: "：", ja: "：", fr: "\u{a0}: ").at(design.language, default: ": ")

#let page-setup(body, font: "source-sans", size: 10, running-name: false, ..page-options) = {
  // The bundled fonts of other scripts are all sans serif.
  let own = if (cjk or design.rtl) and font in ("source-serif", "garamond") { "source-sans" } else { font }
  let (family, factor) = families.at(if design.font == "template" { own } else { design.font })
  if cjk or design.rtl { factor = 1 }
  let enlarged = calc.max(factor, 1)
  // Past 1.5 em from line to line, text extractors stop seeing a paragraph.
  let leading = (if tall { 0.77em } else { 0.6em }) * line-spacing / enlarged
  let spacing = leading + (if tall { 0.18em } else { 0.13em }) * design.spacing_percent / 100
  let name = if running-name { put(resume.name) }
  set document(title: resume.title, author: resume.author, date: none)
  set text(
    font: with-all-scripts(family), size: sized(size) * factor, fill: ink, lang: design.language,
    // Each of these would change what a program reads out of the PDF.
    hyphenate: false, ligatures: false, cjk-latin-spacing: none, overhang: false,
    // A space can be 0.2 em, or less once kerned, which `pdftotext -raw` takes for none.
    spacing: 100% + if family == "Inter" { 0.02em } else { 0.05em },
    features: (lnum: 1) + if family == "Inter" { (calt: 0) },
    // One line height for every script.
    top-edge: 0.72em / enlarged, bottom-edge: "baseline",
  )
  set par(leading: leading, spacing: spacing, linebreaks: "simple")
  set block(spacing: spacing)
  set align(near)
  set list(marker: text(font: "Source Sans 3", fill: accent, "•"), indent: 0.15em, body-indent: 0.55em, spacing: spacing)
  set page(
    paper: if design.paper == "letter" { "us-letter" } else { "a4" },
    footer: context {
      let pages = counter(page).at(<resume-end>).first()
      let number = text(dir: ltr)[#counter(page).get().first() / #pages]
      if pages > 1 { align(far, text(size: sized(8), fill: muted, joined(dot, name, number))) }
    },
    ..page-options,
  )
  body
}

