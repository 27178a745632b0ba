// As much as a page will hold: the contacts beside the name, and each entry's head on one line.

#show: page-setup.with(size: 9, margin: (x: margin(13), top: margin(12), bottom: margin(13)))

#show heading: set text(size: sized(10.5), weight: 700, fill: accent)
#show heading: it => block(
  above: gap(13), below: 0pt, width: 100%, sticky: true, breakable: false,
  it.body + h(0.6em) + box(width: 1fr, height: 0.28em, stroke: (top: 0.6pt + tint(40%))),
)

#let full(item) = {
  let names = joined(
    dot,
    styled(item.title, weight: 700),
    styled(item.subtitle, fill: accent),
    whole(styled(item.location, fill: muted)),
    whole(styled(item.url, fill: muted)),
  )
  entry(item, row(names, item.dates), above: gap(if is-bare(item) { 7.5 } else { 11 }))
}

#let head = beside-photo(
  grid(
    columns: (if breadth(resume.name) <= 22 and breadth(resume.headline) <= 50 { auto } else { 1fr }, 1fr),
    column-gutter: 6mm, align: (near + horizon, far + horizon),
    name-and-headline(22), contact-line(),
  ),
  portrait(20mm, 20mm, radius: 1.5pt),
)

#show: with-letters.with(head: head, margin: (x: margin(24), y: margin(20)))
#if has-head { head }
#all-sections(headed(gap(8)), section => entries(section, full))
