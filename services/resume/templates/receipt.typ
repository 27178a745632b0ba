// An order's receipt.

#let receipt = json("resume.json")
#let (accent, muted) = (rgb(receipt.accent), rgb("#555d68"))

#set document(title: receipt.title, author: receipt.author, date: none)
#set page(paper: "a4", margin: 24mm)
#set text(font: ("Source Sans 3", "Noto Sans SC"), size: 11pt, fill: rgb("#1c2127"), lang: receipt.language, ligatures: false, spacing: 125%)
#show title: set text(size: 28pt, weight: 700)

#grid(
  columns: (auto, 1fr), column-gutter: 2em, align: (left + bottom, right + bottom),
  title(receipt.heading), text(size: 15pt, weight: 600, fill: accent, receipt.seller),
)

#if receipt.refunded != none {
  let red = rgb("#a32020")
  block(above: 22pt, inset: 8pt, radius: 3pt, stroke: 1pt + red, text(fill: red, weight: 700, receipt.refunded))
}

#v(24pt)
#grid(
  columns: (38mm, 1fr), row-gutter: 12pt,
  ..receipt.facts.map(((label, value)) => (text(fill: muted, label), value)).flatten(),
)

#v(26pt)
#let (item, amount, total) = receipt.columns
#table(
  columns: (1fr, auto), align: (left, right), inset: (x: 0pt, y: 11pt), stroke: none,
  table.header(text(fill: muted, item), text(fill: muted, amount)),
  table.hline(stroke: 0.8pt + accent),
  receipt.item, receipt.total,
  table.hline(stroke: 0.4pt + muted),
  strong(total), strong(receipt.total),
)
