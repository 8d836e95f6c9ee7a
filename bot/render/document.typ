// Sets a document from render/document.py. Its texts are strings, which typst never reads as markup.
#let data = json(bytes(sys.inputs.data))
#let (ink, muted, accent) = (rgb("#1c2026"), rgb("#6b7280"), rgb("#1f4e8c"))
#let (up, down) = (rgb("#1a7f45"), rgb("#b4322e"))
#let on-paper = data.medium == "paper"
// Roughly what a table needs at 11pt, with room for a name of usual length.
#let needs(part) = if "rows" not in part { part.width * 1pt } else {
  let column-needs((index, column)) = if column.kind == "name" { 112pt } else {
    13pt + 6.3pt * calc.max(column.heading.len() * 0.85, ..part.rows.map(row => row.at(index).clusters().len()))
  }
  part.columns.enumerate().map(column-needs).sum()
}
#let widest = calc.max(0pt, ..data.blocks.map(needs))
#let is-flipped = widest > 600pt
#let room = if is-flipped { 750pt } else { 504pt }
#let size = if on-paper and widest > room { 11pt * (room / widest) } else { 11pt }

#set document(title: data.title)
#set text(font: ("Noto Sans", "DejaVu Sans"), size: size, fill: ink, number-width: "tabular", dir: ltr)
#set text(lang: data.language, region: data.region)
#set page(
  paper: "a4",
  flipped: is-flipped,
  margin: (x: 16mm, top: 16mm, bottom: 20mm),
  footer: context text(8pt, muted, grid(
    columns: (1fr, auto),
    gutter: 1em,
    data.footer, counter(page).display("1 / 1", both: true),
  )),
) if on-paper
#let picture-width = calc.max(widest, if data.medium == "phone" { 250pt } else { 440pt })
#set page(width: picture-width + 28pt, height: auto, margin: 14pt, fill: white) if data.medium in ("picture", "phone")
#set page(width: auto, height: auto, margin: 0pt, fill: none) if data.medium == "chart"

#let point(at) = (at.at(0) * 1pt, at.at(1) * 1pt)

#let outline(shape) = {
  let (first, ..rest) = shape.points.map(point)
  let paint = rgb(shape.colour)
  let pen = (paint: paint, thickness: shape.width * 1pt, join: "round", dash: if shape.is_dashed { "dashed" })
  place(curve(
    ..if shape.width == 0 { (fill: paint) } else { (stroke: pen) },
    curve.move(first),
    ..rest.map(curve.line),
  ))
}

#let lettering(label) = context {
  let (x, y) = point(label.at)
  let sized(size) = text(size, rgb(label.colour), weight: if label.is_bold { "bold" } else { "regular" }, label.text)
  let body = sized(label.size * 1pt)
  if label.room != none and measure(body).width > label.room * 1pt {
    body = sized(label.size * 1pt * (label.room * 1pt / measure(body).width))
  }
  let width = measure(body).width
  let shift = (start: 0, middle: 0.5, end: 1).at(label.anchor) * width
  place(dx: x - shift, dy: y - 10pt, box(width: width + 2pt, height: 20pt, align(horizon, body)))
}

#let drawing(shapes) = block(width: shapes.width * 1pt, height: shapes.height * 1pt, breakable: false, {
  shapes.strokes.map(outline).join()
  for dot in shapes.dots {
    let (x, y) = point(dot.at)
    let radius = dot.radius * 1pt
    place(dx: x - radius, dy: y - radius, circle(radius: radius, fill: rgb(dot.colour)))
  }
  shapes.labels.map(lettering).join()
})

// A word that is wider than its place may break between any two letters, since it would overprint what follows.
// Measuring is slow, and a word of eight bytes fits any column of names, so those go unmeasured.
#let wrapped(line) = {
  let words = line.split(" ")
  if words.all(word => word.len() <= 8) { return line }
  layout(region => {
    let broken(word) = if measure(word).width > region.width { word.clusters().join("\u{200b}") } else { word }
    words.map(broken).join(" ")
  })
}

#let cell(value, kind) = if kind == "name" {
  wrapped(value)
} else if kind in ("change", "move") {
  text(0.85em, if value.starts-with(regex("[+▲]")) { up } else if value.starts-with(regex("[−▼]")) { down } else { muted }, value)
} else if kind in ("rating", "points", "score") {
  strong(value)
} else if kind == "blank" and value == "" {
  box(width: 64pt, height: 0.7em, outset: (y: 4pt), stroke: 0.5pt + muted, radius: 2pt)
} else { value }

#let listing(part) = {
  let kinds = part.columns.map(column => column.kind)
  let is-for-pen = "blank" in kinds
  let is-grid = "points" in kinds or "score" in kinds
  let sides = (name: left, text: left, move: left, mark: center, blank: center)
  table(
    columns: kinds.map(kind => if kind == "name" { 1fr } else { auto }),
    align: kinds.map(kind => sides.at(kind, default: right) + horizon),
    inset: (x: 0.58em, y: if is-for-pen { 0.9em } else { 0.48em }),
    stroke: (column, _) => if is-grid and kinds.at(column) == "mark" { (x: 0.4pt + rgb("#c9ced6")) },
    fill: (_, row) => if row == 0 { accent } else if calc.even(row) { rgb("#f0f3f7") },
    table.header(..part.columns.map(column => text(0.85em, white, weight: "bold", column.heading))),
    ..for (index, row) in part.rows.enumerate() {
      if str(index) in part.breaks {
        (table.cell(colspan: kinds.len(), align: left, text(0.9em, accent, weight: "bold", part.breaks.at(str(index)))),)
      }
      row.zip(kinds).map(((value, kind)) => table.cell(breakable: false, cell(value, kind)))
    },
  )
  if part.note != "" { block(above: 0.7em, text(8.5pt, muted, part.note)) }
}

#if data.title != "" {
  block(below: 9pt, text(if data.medium == "phone" { 15pt } else { 22pt }, accent, weight: "bold", wrapped(data.title)))
  block(below: 14pt, text(10pt, muted, wrapped(data.subtitle)))
}
#for part in data.blocks {
  if part.title != "" { block(sticky: true, above: 18pt, below: 9pt, text(13pt, weight: "bold", part.title)) }
  if "rows" in part { block(breakable: part.rows.len() > 14, listing(part)) } else { drawing(part) }
}
#if not on-paper and data.footer != "" { block(text(8pt, muted, data.footer)) }
