// What the two reports share. Every number comes from facts.json, which the report notebook makes.
#let facts = json("facts.json")

#let report(title, body) = {
  set document(title: title, date: none)
  set page(paper: "a4", margin: (x: 2.1cm, y: 2cm), footer: context text(8pt, luma(90))[
    Data: #facts.name #h(1fr) #counter(page).display()
  ])
  set text(10.5pt)
  set par(justify: true)
  set heading(numbering: "1")
  show heading: set block(above: 1.4em, below: 0.8em)
  show raw: set text(8pt)
  text(17pt, weight: "bold", title)
  v(0pt)
  text(11pt, luma(70))[On #facts.name, #facts.songs songs]
  if facts.synthetic {
    block(fill: rgb("#fdf1d8"), inset: 8pt, width: 100%)[
      *Synthetic data.* These lyrics are generated. They show that the pipeline runs, and say
      nothing about real songs or about the paper's claims.
    ]
  }
  parbreak()
  body
}

// A table from rows of text, the first being the header. `words` lists the columns of prose.
#let rows-table(rows, words: (0,), columns: auto, size: 9pt) = {
  set text(size)
  set par(justify: false)
  align(center, table(
    columns: if columns == auto { rows.first().len() } else { columns },
    align: (x, _) => if x in words { left } else { right },
    stroke: none,
    inset: (x: 5pt, y: 3pt),
    table.hline(),
    table.header(..rows.first().map(strong), table.hline(stroke: 0.4pt)),
    ..rows.slice(1).flatten(),
    table.hline(),
  ))
}

#let caption(name, body, notebook: none) = block(above: 0.7em, text(9pt)[
  *#name.* #body #if notebook != none [Made by #raw("paper/" + notebook + ".ipynb").]
])

#let together(body) = block(breakable: false, width: 100%, above: 1.3em, below: 1.3em, body)

#let picture(name, width: 100%) = align(center, image(name + ".pdf", width: width))

#let settings-table(values: auto) = rows-table(
  facts.settings_table, words: (0, 1, 2, 3), columns: (auto, values, auto, 1fr), size: 8pt,
)

#let clusters-table(rows: none) = rows-table(
  if rows == none { facts.profiles } else { rows }, words: (0, 4, 5), columns: (auto, auto, auto, auto, 3.1cm, 1fr), size: 8.5pt,
)
