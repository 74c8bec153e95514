// Lays out a directed graph in layers (Sugiyama, Tagawa and Toda 1981): rank the nodes, thread the
// edges through the layers between, order each layer by barycentres, then straighten.
//
// Nodes take the even layers. An edge's first bend is in an odd one and has room for its label.
// After that, the edges to one node share their bends, which keeps `goto fail` and the `break`s of a
// large switch to one line.

const LAYOUT = { across: 14, down: 17, orderings: 8, placements: 24 }; // gaps are in pixels

// Reverse post-order, from the nodes that nothing leads to. Edges that go against it close cycles.
function flowOrder(nodes, edges) {
  const out = nodes.map(() => []);
  for (const edge of descending(edges, (e) => -e.weight)) out[edge.from].push(edge.to);
  const entered = new Set(edges.filter((e) => e.from !== e.to).map((e) => e.to));
  const seen = new Set();
  const finished = [];
  for (const root of descending(nodes.keys(), (v) => !entered.has(v))) {
    const stack = seen.has(root) ? [] : [root];
    while (stack.length) {
      seen.add(stack.at(-1));
      const next = out[stack.at(-1)].pop();
      if (next === undefined) finished.push(stack.pop());
      else if (!seen.has(next)) stack.push(next);
    }
  }
  return finished.reverse();
}

// Each node goes below all that lead to it; one that nothing leads to sinks to its successors.
function rankNodes(order, edges) {
  const place = new Map(order.map((v, i) => [v, i]));
  const below = order.map(() => []);
  for (const { from, to } of edges) {
    if (place.get(from) < place.get(to)) below[from].push(to);
    else if (from !== to) below[to].push(from);
  }
  const rank = order.map(() => 0);
  for (const v of order) for (const w of below[v]) rank[w] = Math.max(rank[w], rank[v] + 2);
  for (const v of order)
    if (!rank[v] && below[v].length)
      rank[v] = below[v].reduce((r, w) => Math.min(r, rank[w] - 2), Infinity);
  return rank;
}

// Returns the layers of cells, and gives each node its `cell` and each edge its `route` of them.
function threadEdges(nodes, edges, order, rank) {
  const layers = Array.from({ length: greatest(rank, (r) => r) + 1 }, () => []);
  const addCell = (layer, width, height) => {
    const cell = { layer, width, height, x: 0, above: new Map(), below: new Map() };
    layers[layer].push(cell);
    return cell;
  };
  for (const v of order) nodes[v].cell = addCell(rank[v], nodes[v].width, nodes[v].height);

  const shared = new Map();
  for (const edge of edges) {
    const [start, end] = [nodes[edge.from].cell, nodes[edge.to].cell];
    const step = Math.sign(end.layer - start.layer);
    edge.route = [start];
    if (!step) continue;
    edge.route.push(addCell(start.layer + step, edge.width, edge.height));
    for (let layer = start.layer + 2 * step; layer !== end.layer; layer += step)
      edge.route.push(slot(shared, layer * nodes.length + edge.to, () => addCell(layer, 0, 0)));
    edge.route.push(end);

    // Hot edges and long ones pull hardest, so they come out straightest. A label stays nearer to
    // the target than to the source, where it would be one of many.
    edge.route.slice(1).forEach((cell, i) => {
      const [upper, lower] = step > 0 ? [edge.route[i], cell] : [cell, edge.route[i]];
      const isLong = !upper.height && !lower.height;
      const pull = (1 + 4 * edge.weight) * (isLong ? 4 : 1) * (i === 0 ? 0.3 : 1);
      upper.below.set(lower, pull);
      lower.above.set(upper, pull);
    });
  }
  return layers;
}

// Where a cell's neighbours on some sides would have it, and how strongly.
function wish(cell, sides) {
  let [moment, weight] = [cell.x * 1e-3, 1e-3];
  for (const side of sides) {
    for (const [other, pull] of cell[side]) {
      moment += other.x * pull;
      weight += pull;
    }
  }
  return { x: moment / weight, weight };
}

// Puts the cells as near to their wishes as their order and widths allow. That is isotonic
// regression, which pooling adjacent violators solves in linear time.
function placeLayer(layer, sides) {
  const pools = [];
  let offset = 0;
  for (const cell of layer) {
    cell.offset = offset + cell.width / 2;
    offset += cell.width + LAYOUT.across;
    const { x, weight } = wish(cell, sides);
    const pool = { x: x - cell.offset, weight, size: 1 };
    while (pools.length && pools.at(-1).x > pool.x) {
      const left = pools.pop();
      pool.x = (left.x * left.weight + pool.x * pool.weight) / (left.weight + pool.weight);
      pool.weight += left.weight;
      pool.size += left.size;
    }
    pools.push(pool);
  }
  let next = 0;
  for (const { x, size } of pools)
    for (const cell of layer.slice(next, (next += size))) cell.x = x + cell.offset;
}

function arrange(layers) {
  const upwards = [...layers].reverse();
  for (let pass = 0; pass <= LAYOUT.orderings; pass++) {
    const sides = [pass % 2 ? "below" : "above"];
    for (const layer of pass % 2 ? upwards : layers) {
      for (const cell of layer) cell.key = wish(cell, sides).x;
      layer.sort((a, b) => a.key - b.key);
      placeLayer(layer, sides);
    }
  }
  for (let pass = 0; pass < LAYOUT.placements; pass++)
    for (const layer of pass % 2 ? layers : upwards) placeLayer(layer, ["above", "below"]);
}

// How far a cell can move to either side.
function room(layer, cell) {
  const i = layer.indexOf(cell);
  const gap = (other) => (other.width + cell.width) / 2 + LAYOUT.across;
  const [left, right] = [layer[i - 1], layer[i + 1]];
  return [left ? left.x + gap(left) : -Infinity, right ? right.x - gap(right) : Infinity];
}

// Lines up each longest run of an edge's bends that has room in common.
function straighten(layers, bends) {
  for (let first = 0, end = 0; first < bends.length; first = end) {
    let [low, high] = room(layers[bends[first].layer], bends[first]);
    for (end = first + 1; end < bends.length; end++) {
      const [left, right] = room(layers[bends[end].layer], bends[end]);
      if (left > high || right < low) break;
      [low, high] = [Math.max(low, left), Math.min(high, right)];
    }
    const run = bends.slice(first, end);
    const x = Math.min(Math.max(sum(run, (cell) => cell.x) / run.length, low), high);
    for (const cell of run) cell.x = x;
  }
}

// Nodes are {width, height}. Edges are {from, to, weight, width, height}, with a weight from 0 to 1
// and the size of a label. Each node gets a `cell` and each edge a `route`, the cells from its
// source to its target. A cell has a centre, `x` and `y`, and the `depth` of its layer.
function layOut(nodes, edges) {
  const order = flowOrder(nodes, edges);
  const layers = threadEdges(nodes, edges, order, rankNodes(order, edges));
  arrange(layers);
  for (const { route } of descending(edges, (edge) => -edge.route.length))
    straighten(layers, route.slice(1, -1));

  const cells = layers.flat();
  const left = cells.reduce((x, cell) => Math.min(x, cell.x - cell.width / 2), Infinity);
  let top = 0;
  for (const layer of layers) {
    const depth = greatest(layer, (cell) => cell.height);
    for (const cell of layer) Object.assign(cell, { x: cell.x - left, y: top + depth / 2, depth });
    top += depth + LAYOUT.down;
  }
  return {
    width: greatest(cells, (cell) => cell.x + cell.width / 2),
    height: top - LAYOUT.down,
  };
}
