// One column under a centred name, with dates and places at the right margin.

#import "common.typ": *

#show: page-setup.with(font: if zh { sans } else { serif }, size: if zh { 10pt } else { 9.7pt }, margin: (x: 18mm, top: 15mm, bottom: 16mm))

#show title: set text(size: 25pt, weight: 600)
#show title: set block(below: 12pt)
#show heading: set text(size: 11.5pt, weight: 600, fill: accent)
#show heading: it => block(
  above: if zh { 20pt } else { 16.5pt }, below: 0pt, width: 100%, sticky: true, breakable: false,
  inset: (bottom: 4.5pt), stroke: (bottom: 0.5pt + accent), it.body,
)

// A line with a note at the margin. A note too long for the margin takes half of the line.
#let row(body, note) = {
  // One top edge puts both on one baseline, whatever their sizes.
  set text(top-edge: 7.3pt)
  if note == none { block(body) } else { grid(
    columns: (1fr, if note.runs.first().text.len() > 50 { 1fr } else { auto }), column-gutter: 1.5em, align: (left, right),
    body, styled(note, fill: muted, size: 0.95em),
  ) }
}

#let full(item) = {
  let title = styled(item.title, weight: 600, size: 1.05em)
  let subtitle = joined(
    dot,
    styled(item.subtitle, style: if zh { "normal" } else { "italic" }),
    whole(styled(item.url, fill: accent, size: 0.93em)),
  )
  let notes = (item.dates, item.location).filter(note => note != none)
  let is-one-line = notes.len() < 2 and (item.summary, item.keywords, item.url, item.bullets) == (none, none, none, ())
  let lines = if is-one-line { (joined(dot, title, subtitle), none) } else { (title, subtitle) }
  let rows = for (index, line) in lines.enumerate() {
    let note = notes.at(index, default: none)
    if line != none or note != none { row(line, note) }
  }
  entry(item, rows, gap: if zh { 15pt } else if is-one-line { 9.5pt } else { 13pt })
}

#let brief(item) = joined(
  if zh { "：" } else { ": " },
  styled(item.title, weight: 600),
  joined(dot, put(item.subtitle), put(item.keywords)),
)

#align(center, {
  if resume.name != none { title(put(resume.name)) }
  if resume.headline != none { block(below: 10.5pt, styled(resume.headline, size: 12pt, fill: accent)) }
  set text(size: 9.3pt)
  let contact(it) = box(joined(" ", styled(it.label, fill: muted), put(it.value)))
  par(leading: 0.77em, resume.contacts.map(contact).join(h(1.3em, weak: true)))
})

#if resume.summary != none {
  heading(resume.summary_heading)
  v(8.5pt, weak: true)
  prose(resume.summary)
}

#for section in resume.sections {
  heading(put(section.heading))
  v(8.5pt, weak: true)
  if section.entries.all(item => item.brief and item.keywords == none) {
    par(section.entries.map(item => box(brief(item))).join(h(1.6em, weak: true)))
  } else {
    for item in section.entries { if item.brief { par(brief(item)) } else { full(item) } }
  }
}
