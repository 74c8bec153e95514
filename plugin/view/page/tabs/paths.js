// A function's hottest paths, and the chosen one on its graph. `view.at` is that one's rank.

// What view/page_traces.c wrote. `places` are FILE:LINE.
function readPath([id, share, cycles, text, first, length, edges, lines], detail) {
  const taken = edges.map((edge) => detail.edges[edge]);
  return {
    name: id < 0 ? "unfinished" : `#${id}`,
    share,
    cycles,
    text: textAt(text),
    edges: new Set(taken),
    blocks: new Set([first, ...taken.map((edge) => edge.to)].slice(0, length)),
    places: lines.flatMap((file, i) => (i % 2 ? [] : `${file}:${lines[i + 1]}`)),
  };
}

function pathTable(paths, chosen) {
  const link = (path, text) => html("a", { href: address({ at: `${paths.indexOf(path)}` }) }, text);
  const element = table(
    [
      { title: "share", class: "number", cell: (path) => shareCell(path.share) },
      { title: "est. cycles", class: "number", cell: (path) => formatCount(path.cycles) },
      { title: "path", cell: (path) => link(path, path.name) },
      { title: "lines, with the outcomes of tests", class: "clipped", cell: (p) => link(p, p.text) },
    ],
    paths,
  );
  element.classList.add("paths");
  element.rows[paths.indexOf(chosen) + 1].classList.add("chosen");
  return element;
}

function pathGraph(detail, limit, path, caption) {
  const graph = controlFlowGraph(detail, limit, path.blocks);
  for (const node of graph.nodes) node.aside = !path.blocks.has(node.block.id);
  for (const edge of graph.edges) {
    edge.aside = !path.edges.has(edge.edge);
    edge.heat = edge.aside ? 0 : 1;
  }
  const [first] = path.blocks;
  return {
    ...graph,
    focus: graph.nodes.find((node) => node.block.id === first) ?? graph.focus,
    caption,
    controls: html(
      "a",
      { href: address({ tab: "source", at: path.places.join() }) },
      "Show in the source",
    ),
  };
}

function renderPaths(panel) {
  const detail = readDetail(view.fn);
  const { counted, rows } = detail.paths[view.profile.index];
  const paths = rows.map((row) => readPath(row, detail));
  if (!paths.length) {
    fill(panel, {}, [html("p", { class: "note" }, "This function did not run.")]);
    return;
  }
  const chosen = paths[view.at] ?? paths[0];
  const caption =
    `${plural(paths.length, "path")}, ${formatShare(sum(paths, (path) => path.share))} of this ` +
    `function's; ${traceOrigin(counted)}`;
  const picture = html("div", { class: "picture" });
  fill(panel, {}, [pathTable(paths, chosen), picture]);
  showGraph(picture, FIRST_BLOCKS, (limit) => pathGraph(detail, limit, chosen, caption));
}

// A measured profile may have counted nothing but edges.
function traceOrigin(counted) {
  return counted || view.profile.label !== "measured"
    ? view.profile.label
    : "inferred from the measured edges";
}

addTab({ id: "paths", title: "Paths", order: 25, render: renderPaths });
