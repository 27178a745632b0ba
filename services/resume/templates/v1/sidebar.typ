// The career in a wide column, and what is looked up rather than read on a tinted panel beside it.

#let (aside-width, panel-padding, outer-margin) = (sized(51 * 1mm.pt()), 6mm, 3mm + margin(5))
#let stripe = place(top, rect(width: 100%, height: 3.2mm, fill: accent))

#show: page-setup.with(
  size: 9.6,
  margin: sides(near: margin(15), far: outer-margin) + (y: 3mm + margin(14)),
  background: place(far, rect(width: panel-padding + aside-width + outer-margin, height: 100%, fill: tint(7%))) + stripe,
)

#show heading: set text(size: sized(12.5), weight: 700, fill: accent)
#show heading: set block(above: gap(22), below: 0pt)

#let story = {
  name-and-headline(28)
  if has-summary { v(gap(15), weak: true) + account(resume) }
  main-sections
}

#let facts = {
  set text(size: 0.95em)
  show heading: set text(size: sized(11))
  portrait(36mm, 40mm, radius: 3pt)
  if resume.contacts != () {
    aside(resume.contact_heading, for it in resume.contacts {
      let detail = joined(linebreak(), styled(it.label, weight: 600), put(it.value))
      block(breakable: not it.value.short, detail)
    })
  }
  aside-sections
}

#show: with-letters.with(head: name-and-headline(28) + contact-line(), margin: margin(24), background: stripe)
// The story comes first, so that is the order in which a screen reader or a parser meets them.
#grid(columns: (1fr, aside-width), column-gutter: panel-padding + 6.5mm, story, facts)
