// The career in a wide column, and what is looked up rather than read on a tinted panel beside it.

#import "common.typ": *

#let (margin, panel, panel-padding) = (15mm, 63mm, 6.5mm)
#let outer-margin = 8mm

#show: page-setup.with(
  size: if zh { 9.8pt } else { 10pt },
  margin: (left: margin, right: outer-margin, y: 17mm),
  background: {
    place(right, rect(width: panel, height: 100%, fill: color.mix((accent, 7%), (white, 93%), space: rgb)))
    place(top, rect(width: 100%, height: 3.2mm, fill: accent))
  },
)

#show title: set text(size: 28pt, weight: 700)
#show title: set block(below: 11pt)
#show heading: set text(size: 12.5pt, weight: 700, fill: accent)
#show heading: set block(above: 22pt, below: 11pt)

#let full(item) = entry(item, gap: if zh { 17pt } else { 15pt }, {
  if item.title != none { block(styled(item.title, weight: 700, size: 1.06em)) }
  let facts = joined(
    dot,
    styled(item.subtitle, weight: if zh { 400 } else { 600 }, fill: accent),
    styled(item.location, fill: muted),
    whole(styled(item.dates, fill: muted)),
    whole(styled(item.url, fill: muted)),
  )
  if facts != none { block(facts) }
})

#let brief(item) = {
  let head = joined(dot, styled(item.title, weight: 600), styled(item.subtitle, fill: muted))
  if head != none { block(above: if item.keywords == none { 0.75em } else { 13pt }, sticky: item.keywords != none, head) }
  if item.keywords != none { par(put(item.keywords)) }
}

#let section(it) = {
  heading(put(it.heading))
  v(11pt, weak: true)
  for item in it.entries { if item.brief { brief(item) } else { full(item) } }
}

#let on-panel(it) = it.kind in ("skills", "languages", "interests", "certificates")

#let story = {
  if resume.name != none { title(put(resume.name)) }
  if resume.headline != none { block(below: 15pt, styled(resume.headline, size: 13pt, fill: accent)) }
  if resume.summary != none { prose(resume.summary) }
  resume.sections.filter(it => not on-panel(it)).map(section).join()
}

#let facts = {
  set text(size: if zh { 9pt } else { 9.5pt })
  show heading: set text(size: 11pt)
  if resume.contacts != () { heading(resume.contact_heading) }
  for it in resume.contacts {
    block(above: if it.label == none { 0.75em } else { 12pt }, breakable: not it.value.short, joined(linebreak(), styled(it.label, weight: 600), put(it.value)))
  }
  resume.sections.filter(on-panel).map(section).join()
}

// The story comes first, so that is the order in which a screen reader or a parser meets them.
#grid(
  columns: (1fr, panel - panel-padding - outer-margin),
  column-gutter: panel-padding + 7mm,
  story, facts,
)
