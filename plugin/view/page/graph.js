// Draws a graph of boxes and arrows, which can be dragged and zoomed.

// In pixels. The text is monospaced, so its width needs no measuring.
const GRAPH = {
  letter: 6.7,
  line: 15,
  labelLetter: 6.1,
  labelLine: 12,
  margin: 20,
  arrow: 7,
  loop: 22,
};
const SMALLEST_FIT = 0.8; // text is hard to read below this zoom
const SMALLEST_FOCUS = 0.6; // but this is better than to hide what matters
const MORE = 4; // how many times as many nodes each "more" shows

const longest = (lines) => greatest(lines, (line) => line.length);

function measure(nodes, edges) {
  for (const node of nodes) {
    node.width = node.boxWidth = longest(node.lines) * GRAPH.letter + 18;
    node.height = node.lines.length * GRAPH.line + 9;
  }
  for (const edge of edges) {
    edge.weight = edge.heat;
    edge.width = longest(edge.lines) * GRAPH.labelLetter;
    edge.height = edge.lines.length * GRAPH.labelLine;
    if (edge.from === edge.to) nodes[edge.from].width += 2 * (GRAPH.loop + edge.width);
  }
}

function textLines(lines, x, y, spacing, classOf) {
  return lines.map((line, i) =>
    svg(
      "text",
      { x, y: y + (i - (lines.length - 1) / 2) * spacing + 3.5, class: classOf(i) },
      line,
    ),
  );
}

function drawNode(node) {
  const { x, y } = node.cell;
  const { boxWidth: width, height } = node;
  return svg(
    node.href ? "a" : "g",
    {
      class: `node${node.current ? " current" : ""}${node.aside ? " aside" : ""}`,
      href: node.href,
      style: `--heat: ${node.heat}`,
    },
    svg("title", {}, node.title),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 5 }),
    textLines(node.lines, x, y, GRAPH.line, (i) => (i === node.lines.length - 1 ? "faint" : null)),
  );
}

// Edges meet a box in the order of where they lead, spread over its middle.
function port(node, neighbour) {
  const { cell } = node;
  const side = neighbour.layer > cell.layer ? cell.below : cell.above;
  const place = [...side.keys()].filter((other) => other.x < neighbour.x).length;
  return cell.x + (place - (side.size - 1) / 2) * Math.min(18, (0.8 * node.boxWidth) / side.size);
}

// An edge goes straight through a layer, and curves only between layers, so it crosses no box.
function edgeShape(edge, source, target) {
  const { route } = edge;
  const way = Math.sign(target.cell.y - source.cell.y);
  const tip = { x: port(target, route.at(-2)), y: target.cell.y - (way * target.height) / 2 };
  let x = port(source, route[1]);
  let path = `M${x} ${source.cell.y + (way * source.height) / 2}`;
  route.slice(1).forEach((cell, i) => {
    const isLast = cell === target.cell;
    const from = route[i].y + (way * route[i].depth) / 2;
    const to = cell.y - way * (cell.depth / 2 + (isLast ? GRAPH.arrow : 0));
    const next = isLast ? tip.x : cell.x;
    path += `V${from}C${x} ${(from + to) / 2} ${next} ${(from + to) / 2} ${next} ${to}`;
    x = next;
  });
  const base = tip.y - way * GRAPH.arrow;
  return {
    path: `${path}V${base}`,
    head: [tip.x, tip.y, x - 4, base, x + 4, base],
    label: route[1],
  };
}

function loopShape(edge, node) {
  const { y } = node.cell;
  const x = node.cell.x + node.boxWidth / 2;
  const base = x + GRAPH.arrow;
  return {
    path: `M${x} ${y - 8}C${x + GRAPH.loop} ${y - 12} ${x + GRAPH.loop} ${y + 8} ${base} ${y + 8}`,
    head: [x, y + 8, base, y + 4, base, y + 12],
    label: { x: x + GRAPH.loop + edge.width / 2, y },
  };
}

function drawEdge(edge, nodes) {
  const [source, target] = [nodes[edge.from], nodes[edge.to]];
  const { path, head, label } =
    source === target ? loopShape(edge, source) : edgeShape(edge, source, target);
  const { width, height } = edge;
  return svg(
    "g",
    {
      class: `edge${edge.dashed ? " dashed" : ""}${edge.aside ? " aside" : ""}`,
      style: `--heat: ${edge.heat}`,
    },
    svg("title", {}, edge.title),
    svg("path", { d: path }),
    svg("polygon", { points: head.join(" ") }),
    svg("rect", { x: label.x - width / 2, y: label.y - height / 2, width, height }),
    textLines(edge.lines, label.x, label.y, GRAPH.labelLine, () => "faint"),
  );
}

// The rectangle around some nodes.
function boundsOf(nodes) {
  const reach = (side) => nodes.map(side).reduce((a, b) => Math.max(a, b));
  const x = -reach((node) => node.boxWidth / 2 - node.cell.x) - GRAPH.margin;
  const y = -reach((node) => node.height / 2 - node.cell.y) - GRAPH.margin;
  return {
    x,
    y,
    width: reach((node) => node.cell.x + node.boxWidth / 2) + GRAPH.margin - x,
    height: reach((node) => node.cell.y + node.height / 2) + GRAPH.margin - y,
  };
}

// Shows all of `focus` if it can be read so, or else as many as can be, from the first.
function frameNodes(camera, frame, focus) {
  let shown = focus.length;
  while (shown > 1 && camera.fitting(boundsOf(focus.slice(0, shown))) < SMALLEST_FOCUS) shown--;
  const bounds = boundsOf(focus.slice(0, shown));
  camera.look(Math.min(Math.max(camera.fitting(frame), SMALLEST_FIT), camera.fitting(bounds)), {
    x: bounds.x + bounds.width / 2,
    y: bounds.y + bounds.height / 2,
  });
}

// The place is kept by the node nearest to the middle, so it survives another layout.
function keepCamera(camera, nodes) {
  const { key, zoom, x, y } = view.kept.camera ?? {};
  const anchor = nodes.find((node) => node.key === key);
  if (anchor) camera.look(zoom, { x: anchor.cell.x + x, y: anchor.cell.y + y });
  view.note = () => {
    const { x, y } = camera.pointAt();
    const [{ key, cell }] = descending(nodes, (n) => -Math.hypot(n.cell.x - x, n.cell.y - y));
    view.kept.camera = { key, zoom: camera.zoom, x: x - cell.x, y: y - cell.y };
  };
}

// Fills the panel with `build(limit)`, a graph of at most that many nodes:
//
//   {nodes: [{key, lines, title, heat, href, current}],
//    edges: [{from, to, lines, title, heat, dashed}],
//    focus: the nodes to bring into sight, caption, hasMore, controls}
//
// A node or an edge that is `aside` is dimmed.
function showGraph(panel, firstLimit, build) {
  const limit = view.kept.limit ?? firstLimit;
  const { nodes, edges, focus, caption, hasMore, controls } = build(limit);
  measure(nodes, edges);
  const size = layOut(nodes, edges);
  const frame = {
    x: -GRAPH.margin,
    y: -GRAPH.margin,
    width: size.width + 2 * GRAPH.margin,
    height: size.height + 2 * GRAPH.margin,
  };
  const picture = svg(
    "svg",
    { class: "graph", viewBox: Object.values(frame).join(" ") },
    descending(edges, (edge) => -edge.heat).map((edge) => drawEdge(edge, nodes)),
    nodes.map(drawNode),
  );

  const canvas = html("div", { class: "canvas", tabindex: 0, "aria-label": caption }, picture);
  const camera = makeCamera(canvas, picture, frame);
  const showMore = () => {
    view.note();
    view.kept.limit = limit * MORE;
    keepingFocus(() => showGraph(panel, firstLimit, build));
  };
  replaceChildren(
    panel,
    html(
      "div",
      { class: "toolbar" },
      html("span", { class: "faint" }, caption),
      controls,
      html(
        "div",
        { class: "choice" },
        hasMore && button("more", showMore),
        button("−", () => camera.zoomBy(1 / ZOOM.step)),
        button("+", () => camera.zoomBy(ZOOM.step)),
        button("fit", () => camera.look(camera.fitting(frame), frame)),
      ),
    ),
    canvas,
  );
  frameNodes(camera, frame, focus);
  keepCamera(camera, nodes);
}
