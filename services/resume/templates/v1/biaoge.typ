// A ruled Chinese form: details in cells with the photo at their side, and each section in a frame of its own.

#show: page-setup.with(size: 9.5, margin: (x: margin(16), top: margin(15), bottom: margin(16)))

#let rule = 0.6pt + tint(55%)
#let padding = (x: sized(8), y: gap(6) * 0.95)

#show heading: set text(size: sized(10.5), weight: 700, fill: accent)
#show heading: it => block(
  spacing: 0pt, width: 100%, sticky: true, breakable: false, fill: tint(11%), stroke: rule,
  inset: (x: padding.x, y: padding.y * 0.85), align(center, it.body),
)

#let details = {
  let (short, long) = short-and-long(if resume.photo { 28 } else { 36 })
  // The last of an odd number has a row to itself, like the long ones.
  if calc.odd(short.len()) { long.insert(0, short.pop()) }
  let labelled(it, span) = (
    grid.cell(fill: tint(6%), text(fill: accent, weight: 600, [#caption(it)])), grid.cell(colspan: span, put(it.value)),
  )
  let cells = (short.map(it => labelled(it, 1)) + long.map(it => labelled(it, 3))).flatten()
  let names = if (resume.name, resume.headline) != (none, none) {
    (grid.cell(colspan: 4, inset: (y: padding.y * 1.7), name-and-headline(21)),)
  } else { () }
  let rows = names.len() + calc.quo(short.len(), 2) + long.len()
  let photo = if resume.photo { (grid.cell(x: 4, y: 0, rowspan: calc.max(rows, 1), inset: 4pt, portrait(25mm, 33mm)),) } else { () }
  let label-width = if resume.contacts.all(it => breadth(it.label) <= 16) { auto } else { 0.7fr }
  if has-head {
    block(below: 0pt, grid(
      columns: (label-width, 1fr, if short == () { 0pt } else { auto }, 1fr) + photo.map(_ => auto),
      stroke: rule, inset: padding, align: near + horizon, ..photo, ..names, ..cells,
    ))
  }
}

#let framed(title, body) = heading(title) + block(spacing: 0pt, width: 100%, stroke: rule, inset: (x: padding.x, y: padding.y * 1.3), body)

#show: with-letters.with(head: details, margin: (x: margin(22), y: margin(20)))
#details
#all-sections(framed, dates-first-entries)
