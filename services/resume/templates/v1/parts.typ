// The pieces that layouts are made of, and the rules for breaking pages.

#let sections = resume.sections.filter(section => section.kind != "letter")
#let has-head = (resume.name, resume.headline, resume.contacts, resume.photo) != (none, none, (), false)
#let has-summary = resume.summary != none or resume.bullets != ()

// Unlike a page break, a column break also works inside a layout's columns and frames.
#let page-start(it) = if it.starts_page { colbreak(weak: true) }

#let prose(line) = block(breakable: not line.short, width: 100%, par(put(line, underline-links: true)))

// The summary and bullets of an entry, a role or the resume itself.
#let account(it) = {
  if it.summary != none { prose(it.summary) }
  if it.bullets != () { list(..it.bullets.map(prose)) }
}

// A line with a note at the margin. A note too long for the margin takes half of the line.
#let row(body, note) = if note == none { if body != none { block(body) } } else {
  grid(
    columns: (1fr, if breadth(note) > 36 { 1fr } else { auto }), column-gutter: 1.5em, align: (near, far),
    body, styled(note, fill: muted),
  )
}

#let role-row(role) = row(styled(role.title, style: slanted, weight: if slanted == "normal" { 600 } else { 400 }), role.dates)

// An entry. Its head, and each role's, never ends a page if anything follows it.
#let entry(item, head, above: 0pt, role-head: role-row) = {
  let lead(head, above, body) = {
    block(above: above, width: 100%, breakable: false, sticky: body != none, head)
    body
  }
  let body = {
    account(item)
    for role in item.roles { lead(role-head(role), gap(8.8), account(role)) }
    if item.keywords != none { par(styled(item.keywords, fill: muted)) }
  }
  page-start(item)
  if (item.title, item.dates, item.location, item.url) == (none,) * 4 { body } else { lead(head, above, body) }
}

// It has nothing below its head.
#let is-bare(item) = (item.summary, item.keywords, item.url, item.bullets, item.roles) == (none, none, none, (), ())

#let brief-line(item) = joined(colon, styled(item.title, weight: 600), joined(dot, put(item.subtitle), put(item.keywords)))

// A section's entries in a wide column, where languages and the like share a line.
#let entries(section, full) = {
  if section.entries.all(item => item.brief and item.keywords == none and not item.starts_page) {
    par(section.entries.map(item => box(brief-line(item))).join(h(1.6em, weak: true)))
  } else {
    for item in section.entries { if item.brief { page-start(item) + par(brief-line(item)) } else { full(item) } }
  }
}

// The summary and then the sections, each through `wrap(title, body)`.
#let all-sections(wrap, body-of) = {
  if has-summary { wrap(from-field("basics.summary", resume.summary_heading), account(resume)) }
  for section in sections { page-start(section) + wrap(put(section.heading), body-of(section)) }
}

// A heading, and its body at an even distance whatever that begins with.
#let headed(below) = (title, body) => heading(title) + v(below, weak: true) + body

#let contact(it, label-fill: muted) = joined(" ", styled(it.label, fill: label-fill), put(it.value))
#let contact-line(..options) = if resume.contacts != () {
  par(leading: gap(7.5), resume.contacts.map(it => box(contact(it, ..options))).join(h(1.3em, weak: true)))
}
#let caption(it) = if it.label != none { put(it.label) } else if it.caption != "" { from-field(it.value.field, it.caption) }
// The details that can share a line in pairs, and those that need a line each.
#let short-and-long(limit) = (true, false).map(short => resume.contacts.filter(it => short == (breadth(it.label, it.value) <= limit)))

// The photo as its owner cropped it, as large as fits.
#let portrait(width, height, ..frame) = if resume.photo {
  let picture = image.with("photo.jpg", alt: resume.photo_description)
  context {
    let natural = measure(picture())
    let (width, height) = (sized(width.pt()), sized(height.pt()))
    let scale = calc.min(width / natural.width, height / natural.height)
    block(clip: true, ..frame, from-field("basics.photo", box(picture(width: natural.width * scale))))
  }
}

#let beside-photo(body, photo, align: horizon) = if photo == none { body } else {
  grid(columns: (1fr, auto), column-gutter: 7mm, align: align, body, photo)
}

#let name-and-headline(size, weight: 700, fill: ink, headline-fill: accent, headline-style: "normal") = {
  show title: set text(size: sized(size), weight: weight, fill: fill)
  show title: set block(above: 0pt, below: sized(size * 0.2) + gap(6.5))
  show title: set par(leading: 0.4em)
  if resume.name != none { title(put(resume.name)) }
  if resume.headline != none {
    block(below: gap(11), styled(resume.headline, size: 1.22em, fill: headline-fill, style: headline-style))
  }
}

// Two-column layouts keep what is looked up, rather than read, in the narrow column.
#let is-aside(section) = section.kind in ("skills", "languages", "interests", "certificates")

// An entry with its facts under its title. Nothing stands at the margin, where it would read as a column.
#let stacked(item, separator: dot, above: gap(15)) = {
  let dated(role) = joined(separator, styled(role.title, weight: 600), whole(styled(role.dates, fill: muted)))
  entry(item, above: above, role-head: dated, {
    if item.title != none { block(styled(item.title, weight: 700, size: if separator == dot { 1.06em } else { 1em })) }
    let facts = joined(
      separator,
      styled(item.subtitle, weight: if tall or separator != dot { 400 } else { 600 }, fill: accent),
      ..(item.location, item.dates, item.url).map(it => whole(styled(it, fill: muted))),
    )
    if facts != none { block(facts) }
  })
}

#let main-sections = for section in sections.filter(it => not is-aside(it)) {
  page-start(section)
  headed(gap(10.5))(put(section.heading), section.entries.map(stacked).join())
}

// Text extractors read across two columns whose blocks line up like a table's cells. So in the narrow
// column a body is one close-set block, and is indented out of line with the headings.
#let aside(title, body) = headed(gap(10.5))(title, block(
  width: 100%, inset: sides(near: 0.95em), outset: (bottom: 0.2em), stroke: sides(near: 1.2pt + tint(28%)), body,
))

#let aside-sections = for section in sections.filter(is-aside) {
  page-start(section)
  aside(put(section.heading), for item in section.entries {
    if not item.brief { stacked(item, separator: linebreak(), above: gap(10)); continue }
    let head = joined(dot, styled(item.title, weight: 700), styled(item.subtitle, fill: muted))
    page-start(item)
    if head != none { block(sticky: item.keywords != none, head) }
    if item.keywords != none { block(above: gap(6) * 0.9, put(item.keywords)) }
  })
}

// The date, the organization and the position across one line, as Chinese resumes have them.
#let dates-first(item, is-post: true) = {
  let dated(dates, body) = if dates == none { block(body) } else {
    grid(columns: (if cjk { 13.2em } else { 10.6em }, 1fr), column-gutter: 0.8em, dates, body)
  }
  let (lead, position, ..rest) = if is-post { item.organization_first + (none, none) } else { (item.title, none, item.subtitle) }
  if not is-post and breadth(item.title, item.subtitle) <= 56 { position = rest.pop() }
  let post = joined(dot, styled(position, weight: if is-post { 700 } else { 400 }), whole(styled(item.location, fill: muted)))
  let aside = joined(dot, ..rest.map(put), whole(put(item.url)))
  let names = {
    let post-width = if breadth(position, item.location) > 40 { 1fr } else { auto }
    grid(columns: (1fr, post-width), column-gutter: 1em, align: (near, far), styled(lead, weight: 700), post)
    if aside != none { block(text(fill: muted, aside)) }
  }
  let role-head(role) = dated(styled(role.dates, fill: muted), styled(role.title, weight: 600))
  entry(item, dated(styled(item.dates, weight: 700), names), above: gap(if is-bare(item) { 9 } else { 13 }), role-head: role-head)
}

#let dates-first-entries(section) = entries(section, dates-first.with(is-post: section.kind in ("work", "education", "volunteer")))

#let letter(section, head, ..page-options) = page(footer: none, ..page-options, {
  head
  set text(size: 1.06em)
  v(gap(30), weak: true)
  if section.titled { block(below: gap(18), sticky: true, styled(section.heading, size: 1.3em, weight: 600, fill: accent)) }
  for item in section.entries {
    let is-subject(line) = line.field.ends-with(".title")
    let recipient = item.organization_first.filter(line => not is-subject(line)) + (item.location, item.url)
    let parts = (
      styled(item.dates, fill: muted),
      joined(linebreak(), ..recipient.map(put)),
      styled(item.organization_first.find(is-subject), weight: 700),
      account(item),
      ..item.roles.map(role => role-row(role) + account(role)),
      put(item.keywords),
    )
    page-start(item)
    for part in parts.filter(part => part != none) { block(below: gap(19), width: 100%, part) }
  }
})

// The whole document. Letters that lead the sections come before the resume, and the others after it.
#let with-letters(body, head: none, ..page-options) = {
  let leading = resume.sections.position(section => section.kind != "letter")
  if leading == none { leading = resume.sections.len() }
  let letters(among) = for it in among { if it.kind == "letter" { letter(it, head, ..page-options) } }
  letters(resume.sections.slice(0, leading))
  if leading == 0 or sections != () or has-summary {
    counter(page).update(1)
    body
    [#metadata(none)<resume-end>]
  }
  letters(resume.sections.slice(leading))
}

