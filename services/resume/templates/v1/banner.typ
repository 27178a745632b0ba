// The name on a band of colour, above a wide column for the career and a card of skills.

#let (side-margin, top-margin) = (margin(15), margin(15))

#show: page-setup.with(font: "inter", size: 9.5, margin: (x: side-margin, top: top-margin, bottom: margin(16)))

#show heading: set text(size: sized(12.5), weight: 700, fill: accent)
#show heading: set block(above: gap(21), below: 0pt)

#let head = if has-head {
  block(width: 100%, fill: accent, outset: (x: 50mm, top: 50mm), inset: (bottom: top-margin * 0.65), below: gap(24), {
    set text(fill: white)
    let names = name-and-headline(27, fill: white, headline-fill: tint(14%))
    beside-photo(names + contact-line(label-fill: tint(20%)), portrait(28mm, 28mm, radius: 5pt, stroke: 1.2pt + white))
  })
}

#let story = {
  if has-summary { headed(gap(10.5))(from-field("basics.summary", resume.summary_heading), account(resume)) }
  main-sections
}
#let card(body) = block(width: 100%, fill: tint(7%), radius: 5pt, inset: (x: sized(12), y: sized(15)), {
  show heading: set text(size: sized(11))
  body
})

#show: with-letters.with(head: head, margin: (x: margin(24), top: top-margin, bottom: margin(20)))
#head
#if story == none or aside-sections == none { story + aside-sections } else {
  grid(columns: (1fr, sized(57 * 1mm.pt())), column-gutter: 7mm, story, text(size: 0.96em, card(aside-sections)))
}
