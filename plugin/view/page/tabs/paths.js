// A function's hottest paths, and the chosen one as source and on its graph. `view.at` is that
// one's name, or its rank.

const SMALL_GRAPH = 12; // blocks; of a larger one, the path alone is shown at first

// What view/page_traces.c wrote.
function readPath([id, share, cycles, text, first, length, edges, lines], rank, detail) {
  const taken = edges.map((edge) => detail.edges[edge]);
  return {
    name: id < 0 ? "unfinished" : `#${id}`,
    key: id < 0 ? String(rank) : `p${id}`,
    share,
    cycles,
    text: textAt(text),
    edges: new Set(taken),
    blocks: new Set([first, ...taken.map((edge) => edge.to)].slice(0, length)),
    places: lines.flatMap((file, i) => (i % 2 || file < 0 ? [] : { file, line: lines[i + 1] })),
  };
}

function pathTable(paths, chosen) {
  const choose = (path, text, attributes) =>
    html("a", { href: address({ at: path.key }), ...attributes }, text);
  const element = table(
    [
      { title: "share", class: "number", cell: (path) => shareCell(path.share) },
      {
        title: "cycles",
        hint: "Estimated, for one run",
        class: "number",
        cell: (path) => formatCount(path.cycles),
      },
      { title: "path", cell: (path) => choose(path, path.name, { id: `path-${path.key}` }) },
      {
        title: "lines, with the outcomes of tests",
        class: "clipped",
        cell: (path) => choose(path, path.text, { tabindex: -1 }),
      },
    ],
    paths,
  );
  element.classList.add("paths");
  element.rows[paths.indexOf(chosen) + 1].classList.add("chosen");
  return element;
}

function pathListing(detail, { places }) {
  const at = places.map((place) => lineAddress(view.fn, place)).join();
  const row = (place) =>
    html(
      "div",
      { class: "line" },
      html("span", { class: "numeral" }, String(place.line)),
      html("code", { class: "clipped" }, colourLine(sourceLine(detail, place) ?? "")),
    );
  return html(
    "div",
    { class: "listing" },
    html(
      "div",
      { class: "toolbar" },
      html("a", { href: address({ tab: "source", at }) }, "Show in the source"),
    ),
    places.map(row),
  );
}

function pathGraph(detail, limit, path) {
  const beside = new Set(detail.edges.filter((e) => path.blocks.has(e.from)).map((e) => e.to));
  const precedence = ({ id }) => (path.blocks.has(id) ? 2 : Number(beside.has(id)));
  const graph = controlFlowGraph(detail, Math.max(limit, path.blocks.size), precedence);
  for (const node of graph.nodes) node.aside = !path.blocks.has(node.key);
  for (const edge of graph.edges) {
    edge.aside = !path.edges.has(edge.edge);
    edge.heat = edge.aside ? 0 : 1;
  }
  const focus = [...path.blocks].map((id) => graph.nodes.find((node) => node.key === id));
  return {
    ...graph,
    focus,
    caption: `${graph.nodes.length} of ${plural(detail.blocks.length, "block")}`,
  };
}

function renderPaths(panel) {
  const profile = detailProfile();
  const detail = readDetail(view.fn);
  const { counted, rows } = detail.paths[profile.index];
  const paths = rows.map((row, rank) => readPath(row, rank, detail));
  if (!paths.length) {
    const isKnown = !profile.isStale(view.fn) && profile.basisOf(view.fn) !== "estimated";
    panel.append(note(isKnown ? "This function did not run." : "Its paths were not counted."));
    return;
  }
  const named = paths.find((path) => path.key === view.at) ?? itemAt(paths, view.at);
  if (view.at && !named) notify("The path that was chosen is not among the hottest here.");
  const chosen = named ?? paths[0];
  if (view.kept.path !== chosen.key) view.kept = { path: chosen.key };
  const picture = html("div", { class: "picture" });
  const caption = note(
    `${plural(paths.length, "path")}, ${formatShare(sum(paths, (path) => path.share))} of this `,
    `function's; ${traceOrigin(profile, counted)}`,
  );
  const choice = html(
    "div",
    { class: "beside" },
    caption,
    pathTable(paths, chosen),
    pathListing(detail, chosen),
  );
  panel.append(html("div", { class: "route" }, choice, picture));
  const first = detail.blocks.length <= SMALL_GRAPH ? SMALL_GRAPH : chosen.blocks.size;
  showGraph(picture, first, (limit) => pathGraph(detail, limit, chosen));
}

// A measured profile may have counted nothing but edges.
function traceOrigin({ label }, counted) {
  return counted || label !== "measured" ? label : "inferred from the measured edges";
}

addTab({ id: "paths", title: "Paths", order: 25, hasPlaces: true, render: renderPaths });
