// Lays out seeded random graphs. Returns how many, and the properties that they broke.

let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const broken = new Set();
const expect = (holds, property) => holds || broken.add(property);

let tried = 0;
for (; tried < 300; tried++) {
  const acyclic = tried % 2;
  const nodes = Array.from({ length: 1 + random(20) }, () => ({
    width: 20 + random(200),
    height: 20 + random(30),
  }));
  const edges = Array.from({ length: random(3 * nodes.length) }, () => ({
    from: random(nodes.length),
    to: random(nodes.length),
    weight: random(100) / 100,
    width: random(60),
    height: random(24),
  })).filter((edge) => !acyclic || edge.from > edge.to);
  const size = layOut(nodes, edges);

  for (const { from, to, route } of edges) {
    expect(route[0] === nodes[from].cell && route.at(-1) === nodes[to].cell, "ends");
    expect(!acyclic || route.every((cell, i) => !i || cell.y > route[i - 1].y), "downwards");
  }
  const cells = [...new Set([...nodes.map((n) => n.cell), ...edges.flatMap((e) => e.route)])];
  cells.forEach((a, i) => {
    expect(a.x - a.width / 2 > -1e-6 && a.x + a.width / 2 < size.width + 1e-6, "within width");
    expect(a.y - a.height / 2 >= 0 && a.y + a.height / 2 <= size.height, "within height");
    for (const b of cells.slice(0, i)) {
      const apartAcross = Math.abs(a.x - b.x) > (a.width + b.width) / 2;
      expect(apartAcross || Math.abs(a.y - b.y) > (a.height + b.height) / 2, "apart");
    }
  });
}
return [tried, [...broken]];
