// The costliest loops and lines of the whole program, as `report --by loop` and `--by line` rank them.

// `details` holds those that have been read, since many rows are of one function.
function spotCode([id, file, line], details) {
  const fn = program.functions[id];
  const detail = fn?.listed && slot(details, fn, () => readDetail(fn));
  const text = detail && sourceLine(detail, { file, line });
  return text && html("code", { class: "clipped" }, colourLine(text));
}

// A line that several functions share is their sum, and opens to show each.
function sharerList(row) {
  const opened = (view.kept.opened ??= {});
  const key = row.place.slice(1).join();
  const ontoggle = ({ target }) => {
    opened[key] = target.open;
  };
  const item = ({ place: [id, file, line], count, self }) => {
    const fn = program.functions[id];
    const at = fn && lineAddress(fn, { file, line });
    return html(
      "div",
      { class: "sharer" },
      shareCell(self),
      html("span", { class: "faint" }, plural(count, "run")),
      fn &&
        link(
          functionAddress(fn, { tab: "source", at }),
          { class: "clipped", title: fn.name },
          signatureOf(fn),
        ),
    );
  };
  const more = row.summed - row.functions.length;
  return html(
    "details",
    { open: opened[key] ? "" : null, ontoggle },
    html("summary", { class: "clipped" }, placeLink(row.place), " ", row.name),
    row.functions.map(item),
    more > 0 && html("div", { class: "sharer faint" }, `and ${more} more`),
  );
}

function spotSource(row, details) {
  const fn = program.functions[row.place[0]];
  return [
    spotCode(row.place, details),
    row.summed
      ? sharerList(row)
      : html(
          "div",
          { class: "where" },
          placeLink(row.place),
          fn && html("span", { class: "name", title: fn.name }, nameSpans(fn)),
          row.marks.filter((mark) => BASES.includes(mark)).map(markBadge),
        ),
  ];
}

// `counts` are [key, title, hint].
function showSpots(panel, title, rows, counts, formulas = []) {
  const details = new Map();
  const element = table(
    [
      ...["self", "inclusive"].map((key) => ({
        title: key,
        class: "number",
        cell: (row) => shareCell(row[key]),
      })),
      ...counts.map(([key, name, hint]) => ({
        title: name,
        hint,
        class: "number",
        cell: (row) => formatBrief(row[key]),
      })),
      { title: "source", class: "clipped", cell: (row) => spotSource(row, details) },
      ...formulas.map(([key, hint]) => ({
        title: key,
        hint,
        class: "formula",
        cell: (row) => html("span", { title: row[key] ?? "not known" }, row[key] ?? "–"),
      })),
    ],
    rows,
  );
  fill(panel, {}, [html("h3", {}, title), fill(element, { class: "spots" }, [])]);
}

addTab({
  id: "loops",
  title: "Hot loops",
  order: 45,
  ofProgram: true,
  available: () => program.profiles[0].loops.length > 0,
  render: (panel) =>
    showSpots(
      panel,
      "The program's costliest loops",
      view.profile.loops,
      [
        ["entries", "entries", "How often the loop is entered"],
        ["passes", "passes", "The runs of its first block for one entry"],
      ],
      [
        ["trips", "Its passes, in the terms of the source"],
        ["order", "How its cost grows"],
      ],
    ),
});

addTab({
  id: "lines",
  title: "Hot lines",
  order: 50,
  ofProgram: true,
  render: (panel) =>
    showSpots(panel, "The program's costliest lines", view.profile.lines, [["count", "runs"]]),
});
