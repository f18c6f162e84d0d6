// Sets documents that arrive as JSON. Their text is only ever placed as strings, never evaluated.
#let about = json(bytes(sys.inputs.about))
#let documents = json(bytes(sys.inputs.documents))

#let ink = rgb("#1b1f24")
#let accent = rgb("#1f4e79")
#let muted = rgb("#555d66")
#let tint = rgb("#eef3f8")
#let faint = rgb("#dfe3e7")
#let shades = (none, rgb("#c9dff5"), rgb("#fbdcc0"))
#let pencil = rgb("#9aa2ab")

// Both come with Rollbook, so pages break alike on every computer. Typst finds other scripts among its fonts.
#let sans = ("DejaVu Sans",)
#let serif = ("Libertinus Serif", ..sans)

// Widths of columns are given in ems of these sizes, for a line of 174 mm.
#let line-width = 174mm
#let table-size = 8.5pt
#let data-size = 6.8pt
#let narrowed = 0.88  // DejaVu Sans is wider than the widths allow for

#set document(title: about.title, author: if about.author == "" { () } else { about.author })
#set page(
  width: about.width * 1mm,
  height: about.height * 1mm,
  margin: (x: (about.width * 1mm - line-width) / 2, top: 15mm, bottom: 17mm),
)
#set text(font: serif, size: 10.5pt, fill: ink, lang: "en", region: "gb")
#set par(leading: 0.56em, spacing: 0.92em)
#set list(indent: 0.4em, spacing: 0.66em)
#set enum(indent: 0.2em, spacing: 0.66em)
#show title: set text(font: sans, size: 16pt, weight: "bold")
#show heading: set text(font: sans, weight: "bold")
#show heading.where(level: 1): set text(size: 11pt, fill: accent)
#show heading.where(level: 1): set block(above: 14pt, below: 7pt)
#show heading.where(level: 2): set text(size: 9.3pt)
#show heading.where(level: 2): set block(above: 12pt, below: 6.5pt)

#let small(body) = text(font: sans, size: 7.5pt, fill: muted, body)
#let bold(body) = text(weight: "bold", body)

#let captioned(it, body, tall: false) = block(above: 12pt, below: 12pt, width: 100%, breakable: tall, {
  if it.label != "" or it.caption != "" {
    block(sticky: true, below: 6pt, text(font: sans, size: 8.2pt, par({
      if it.label != "" { text(fill: accent, bold(it.label + ". ")) }
      it.caption
    })))
  }
  body
})

#let paragraph(it) = {
  let words = { if it.lead != "" { strong(it.lead) + " " }; it.text }
  if it.style == "key" {
    block(fill: tint, stroke: (left: 2pt + accent), inset: (x: 9pt, y: 7pt), width: 100%, breakable: it.text.len() > 800, par(words))
  } else if it.style == "note" {
    small(par(words))
  } else if it.sticky {
    block(sticky: true, par(words))
  } else {
    par(words)
  }
}

#let working(it) = block(stroke: (left: 0.6pt + pencil), inset: (left: 10pt, y: 2pt), breakable: it.lines.len() > 12, {
  set par(spacing: 0.66em, hanging-indent: 1.5em)
  for step in it.lines { par(step) }
})

#let prompt(it) = block(breakable: it.lines > 12, below: 14pt, width: 100%, {
  par(emph(it.text))
  for _ in range(it.lines) { block(above: 0pt, below: 0pt, width: 100%, height: 22pt, stroke: (bottom: 0.5pt + pencil)) }
})

#let ruled-table(it) = captioned(it, tall: it.tall, {
  let last = it.rows.len() - if it.headings == () { 1 } else { 0 }
  let cells(row) = row.cells.enumerate().map(((at, words)) => {
    if at in row.blanks {
      table.cell(stroke: 0.6pt + pencil, align: center + horizon, inset: (y: 0.85em), words + "\u{a0}")
    } else if row.shades.at(at) > 0 {
      let shade = row.shades.at(at)
      table.cell(fill: shades.at(shade), if shade == 1 { bold(words) } else { text(style: "italic", words) })
    } else if row.kind == "subtotal" or (it.grid and at == 0) {
      table.cell(fill: tint, bold(words))
    } else if row.kind == "total" {
      table.cell(stroke: (top: 0.5pt + ink), bold(words))
    } else { words }
  })
  let side(at) = if it.grid { center } else if it.is_text.at(at) { left } else { right }
  let heading(at, words) = if it.grid { table.cell(fill: tint, bold(words)) } else {
    table.cell(align: side(at) + bottom, stroke: (bottom: 0.5pt + ink), bold(words))
  }
  let rules(_, y) = (top: if y == 0 { 0.9pt + ink } else { 0.4pt + faint }, bottom: if y == last { 0.9pt + ink })
  text(font: sans, size: table-size * narrowed * it.scale, table(
    columns: it.widths.map(width => width * table-size * it.scale),
    align: range(it.widths.len()).map(at => side(at) + horizon),
    inset: range(it.widths.len()).map(at => (
      left: if at > 0 and side(at) == left and side(at - 1) == right { 0.9em } else { 0.5em },
      right: if side(at) == left { 0.2em } else { 0.5em },
      y: if it.grid and it.rows.len() <= 8 { 0.88em } else { 0.38em },
    )),
    stroke: if it.grid { 0.5pt + pencil } else { rules },
    ..if it.headings != () { (table.header(..it.headings.enumerate().map(each => heading(..each))),) },
    ..it.rows.map(cells).flatten(),
  ))
  if it.note != "" { block(above: 5pt, small(par(it.note))) }
})

#let strips(it) = captioned(it, tall: it.strips.len() > it.across, {
  set text(font: sans, size: data-size * narrowed)
  set par(leading: 0.46em)
  let strip(cells) = table(
    columns: it.widths.map(width => width * data-size),
    align: right,
    inset: (_, y) => (x: 0.2em, top: if y == 1 { 0.5em } else { 0.23em }, bottom: if y == 0 { 0.4em } else { 0.23em }),
    stroke: none,
    fill: (x, _) => if x == 0 { tint },
    table.header(..it.headings.map(bold), table.hline(stroke: 0.5pt + ink)),
    ..cells,
  )
  for side-by-side in it.strips.chunks(it.across) {
    block(breakable: false, below: 1.5em, stack(dir: ltr, spacing: it.gap * data-size, ..side-by-side.map(strip)))
  }
})

#let chart(it) = captioned(it, align(center, image(bytes(it.svg), format: "svg", alt: it.alt, width: it.width * table-size)))

#let figures = (Table: ruled-table, DataTable: strips, Chart: chart)

#let pair(it) = block(above: 12pt, below: 12pt, breakable: false, grid(
  columns: it.widths.map(width => width * table-size),
  column-gutter: line-width - it.widths.sum() * table-size,
  ..it.figures.map(each => figures.at(each.kind)(each)),
))

#let place-block(it) = {
  if it.kind == "Heading" {
    if it.new_page { pagebreak(weak: true) }
    heading(level: it.level, it.text)
  } else if it.kind == "Items" {
    if it.numbered { enum(..it.items.map(item => [#item])) } else { list(..it.items.map(item => [#item])) }
  } else {
    (Paragraph: paragraph, Working: working, Prompt: prompt, Pair: pair, ..figures).at(it.kind)(it)
  }
}

#for it in documents {
  let byline = it.byline.join(" · ", default: "")
  // Loose pages of a packet can be matched to their owner.
  let owner = it.byline.at(0, default: it.title)
  set page(footer: small({ owner; h(1fr); context counter(page).display() }))
  counter(page).update(1)
  block(width: 100%, stroke: (bottom: 1.2pt + accent), inset: (bottom: 8pt), below: 12pt, {
    title(it.title)
    if byline != "" { block(above: 9pt, par(text(font: sans, size: 8.8pt, fill: muted, byline))) }
  })
  for each in it.blocks { place-block(each) }
}
