// Dates in a gutter, beside a line that joins the entries of each section.

#show: page-setup.with(font: "plex-sans", size: 9.5, margin: (x: margin(16), top: margin(16), bottom: margin(16)))

#let (gutter, clearance) = (sized(if cjk { 108 } else { 96 }), sized(11))

#show heading: set text(size: sized(12), weight: 600, fill: accent)
#show heading: set block(above: gap(19), below: 0pt)

// Reaches back across the line to put `note` in the gutter, and a dot on the line.
#let station(note, body, radius: 0pt, fill: accent) = pad(..sides(near: -gutter - 2 * clearance), grid(
  columns: (gutter, 2 * clearance, 1fr), align: (far, center, near),
  note,
  if radius > 0pt { box(height: 0.72em, align(horizon, circle(radius: radius, fill: fill, stroke: 1pt + accent))) },
  body,
))
#let when(it) = styled(it.dates, fill: muted, size: 0.93em, top-edge: 0.79em)

#let stop(item) = {
  if item.brief {
    let rest = joined(dot, put(item.subtitle), put(item.keywords))
    return page-start(item) + if rest == none or breadth(item.title) > 40 or widest-word(item.title) > 19 { par(brief-line(item)) } else {
      block(breakable: item.keywords != none and not item.keywords.short, station(styled(item.title, weight: 600), rest))
    }
  }
  let facts = joined(dot, styled(item.subtitle, fill: accent), ..(item.location, item.url).map(it => whole(styled(it, fill: muted))))
  let head = {
    if item.title != none { block(styled(item.title, weight: 600)) }
    if facts != none { block(facts) }
  }
  let role-head(role) = station(when(role), styled(role.title, weight: 600), radius: sized(2), fill: white)
  entry(item, station(when(item), head, radius: sized(2.4)), above: gap(14), role-head: role-head)
}

#let along-line(section) = pad(..sides(near: gutter + clearance), block(
  width: 100%, inset: sides(near: clearance), stroke: sides(near: 0.8pt + tint(30%)),
  section.entries.map(stop).join(),
))

#let head = beside-photo(name-and-headline(28, weight: 600) + contact-line(), portrait(27mm, 27mm, radius: 4pt))

#show: with-letters.with(head: head, margin: (x: margin(24), y: margin(20)))
#head
#all-sections(headed(gap(10.5)), along-line)
