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
const SMALLEST_FIT = 0.9; // text is hard to read below this zoom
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

// Returns {zoom, zoomTo(zoom, centre)}. The centre is in the picture's units, and by default stays.
function makeMovable(canvas, picture, width, height) {
  const camera = {
    zoom: 1,
    zoomTo(
      zoom,
      centre = {
        x: (canvas.scrollLeft + canvas.clientWidth / 2) / camera.zoom,
        y: (canvas.scrollTop + canvas.clientHeight / 2) / camera.zoom,
      },
    ) {
      camera.zoom = Math.min(zoom, 3);
      fill(picture, { width: width * camera.zoom, height: height * camera.zoom }, []);
      canvas.scrollTo(
        centre.x * camera.zoom - canvas.clientWidth / 2,
        centre.y * camera.zoom - canvas.clientHeight / 2,
      );
    },
  };
  canvas.addEventListener("mousemove", (event) => {
    if (event.buttons === 1) canvas.scrollBy(-event.movementX, -event.movementY);
  });
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    camera.zoomTo(camera.zoom * (event.deltaY < 0 ? 1.1 : 1 / 1.1));
  });
  return camera;
}

// Fills the panel with `build(limit)`, a graph of at most that many nodes:
//
//   {nodes: [{lines, title, heat, href, current}], edges: [{from, to, lines, title, heat, dashed}],
//    focus: the node to bring into sight, caption, hasMore, controls}
//
// A node or an edge that is `aside` is dimmed. Each gets the `element` that shows it.
function showGraph(panel, limit, build) {
  const { nodes, edges, focus, caption, hasMore, controls } = build(limit);
  measure(nodes, edges);
  const size = layOut(nodes, edges);
  const [width, height] = [size.width + 2 * GRAPH.margin, size.height + 2 * GRAPH.margin];
  const picture = svg(
    "svg",
    { class: "graph", viewBox: `${-GRAPH.margin} ${-GRAPH.margin} ${width} ${height}` },
    descending(edges, (edge) => -edge.heat).map((edge) => (edge.element = drawEdge(edge, nodes))),
    nodes.map((node) => (node.element = drawNode(node))),
  );

  const canvas = html("div", { class: "canvas" }, picture);
  const camera = makeMovable(canvas, picture, width, height);
  const fitting = () =>
    Math.min(1, (canvas.offsetWidth - GRAPH.margin) / width, canvas.offsetHeight / height);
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
        hasMore && button("more", () => showGraph(panel, limit * MORE, build)),
        button("−", () => camera.zoomTo(camera.zoom / 1.3)),
        button("+", () => camera.zoomTo(camera.zoom * 1.3)),
        button("fit", () => camera.zoomTo(fitting())),
      ),
    ),
    canvas,
  );
  camera.zoomTo(Math.max(fitting(), SMALLEST_FIT), focus.cell);
}
