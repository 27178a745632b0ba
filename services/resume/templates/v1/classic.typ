// One column under a centred name, with dates and places at the margin.

#show: page-setup.with(font: "source-serif", size: 9.7, margin: (x: margin(18), top: margin(15), bottom: margin(16)))

#show heading: set text(size: sized(11.5), weight: 600, fill: accent)
#show heading: it => block(
  above: gap(17), below: 0pt, width: 100%, sticky: true, breakable: false,
  inset: (bottom: sized(4.5)), stroke: (bottom: 0.5pt + accent), it.body,
)

#let full(item) = {
  let title = styled(item.title, weight: 700)
  let subtitle = joined(dot, styled(item.subtitle, style: slanted), whole(styled(item.url, fill: accent)))
  let notes = (item.dates, item.location).filter(note => note != none)
  // A place is not worth a line of its own.
  if subtitle == none and notes.len() == 2 { title = joined(dot, title, styled(notes.pop(), fill: muted)) }
  let is-one-line = notes.len() < 2 and is-bare(item)
  let lines = if is-one-line { (joined(dot, title, subtitle), none) } else { (title, subtitle) }
  let rows = for (index, line) in lines.enumerate() { row(line, notes.at(index, default: none)) }
  entry(item, rows, above: gap(if is-one-line { 9.5 } else { 13 }))
}

#let head = beside-photo(
  align(if resume.photo { near } else { center }, {
    name-and-headline(25, weight: 600)
    text(size: 0.96em, contact-line())
  }),
  portrait(26mm, 28mm, radius: 1.5pt),
)

#show: with-letters.with(head: head, margin: (x: margin(24), y: margin(20)))
#head
#all-sections(headed(gap(8.5)), section => entries(section, full))
