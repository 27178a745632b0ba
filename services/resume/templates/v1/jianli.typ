// The usual Chinese resume: labelled details with the photo at their side, and the date first in each entry.

#show: page-setup.with(size: 9.7, margin: (x: margin(17), top: margin(15), bottom: margin(15)))

#show heading: set text(size: sized(11), weight: 700, fill: white)
#show heading: it => block(
  above: gap(15), below: 0pt, width: 100%, sticky: true, breakable: false, stroke: (bottom: 0.8pt + accent),
  block(fill: accent, inset: (x: sized(9), top: sized(4.8), bottom: sized(4.4)), radius: (top: 2pt), it.body),
)

#let details = if resume.contacts != () {
  let detail(it) = joined(text(fill: muted, colon), if caption(it) != none { text(fill: muted, caption(it)) }, put(it.value))
  let (short, long) = short-and-long(if resume.photo { 32 } else { 42 })
  if short != () { grid(columns: (1fr, 1fr), column-gutter: 1em, row-gutter: gap(7.5), ..short.map(detail)) }
  for it in long { block(above: gap(7.5), detail(it)) }
}

#let head = beside-photo(name-and-headline(23) + details, portrait(25mm, 33mm, stroke: 0.5pt + hairline), align: top)

#show: with-letters.with(head: head, margin: (x: margin(24), y: margin(20)))
#head
#all-sections(headed(gap(8.5)), dates-first-entries)
