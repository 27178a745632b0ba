// A curriculum vitae: headings in the margin, publications as a numbered list, and the name on every page.

#show: page-setup.with(
  font: "garamond", size: 9.7, running-name: true, margin: (x: margin(19), top: margin(18), bottom: margin(19)),
)

#show heading: set text(size: sized(11.5), weight: 600, fill: accent, top-edge: sized(7))

#let margin-column = sized(calc.max(if design.language == "ja" { 92 } else { 80 }, ..sections.map(it => 6.4 * widest-word(it.heading))))
#let hung(title, body) = block(above: gap(19), grid(columns: (margin-column, 1fr), column-gutter: sized(10), heading(title), body))

#let full(item) = {
  let (title, place) = (styled(item.title, weight: 600), whole(put(item.location)))
  // A place is not worth a line of its own.
  if item.subtitle == none { (title, place) = (joined(dot, title, place), none) }
  let facts = joined(dot, styled(item.subtitle, style: slanted), place, whole(styled(item.url, fill: accent)))
  entry(item, above: gap(14.5), {
    row(title, item.dates)
    if facts != none { block(facts) }
  })
}

#let citation((index, item)) = {
  let parts = joined(
    dot,
    styled(item.title, weight: 600), styled(item.subtitle, style: slanted), put(item.location),
    whole(put(item.dates)), styled(item.url, fill: accent),
  )
  let number = place(near, dx: -2em * forward, text(fill: muted, dir: ltr)[[#(index + 1)]])
  page-start(item)
  block(above: gap(10), inset: sides(near: 2em), entry(item + (starts_page: false), number + par(parts)))
}

#let head = if has-head {
  block(width: 100%, inset: (bottom: gap(12)), stroke: (bottom: 0.5pt + ink), beside-photo(
    name-and-headline(29, weight: 400, headline-fill: muted, headline-style: slanted) + contact-line(),
    portrait(25mm, 27mm), align: bottom,
  ))
}

#show: with-letters.with(head: head, margin: (x: margin(25), y: margin(20)))
#head
#all-sections(hung, section => {
  if section.kind == "publications" and section.entries.all(item => item.title != none) {
    section.entries.enumerate().map(citation).join()
  } else { entries(section, full) }
})
