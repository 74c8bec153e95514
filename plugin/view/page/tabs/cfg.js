// A function's control-flow graph. A large one starts with its hottest blocks.

const FIRST_BLOCKS = 80;

function blockNode(block, branch, code, hottest) {
  const frequency = block.frequency[detailProfile().index];
  const runs = (profile, format) =>
    profile.lacks(view.fn) ? "?" : format(block.frequency[profile.index]);
  const frequencies = program.profiles.map(
    (profile) => `${runs(profile, formatCount)} runs per call, ${profile.label}`,
  );
  const text = branch?.text ?? withoutMarks(code ?? "");
  return {
    key: block.id,
    lines: [
      text && clip(text, 34),
      `#${block.id + 1}${block.line ? ` line ${block.line}` : ""} ×${runs(detailProfile(), formatBrief)}`,
    ].filter(Boolean),
    title: [
      `Block ${block.id + 1}: ${plural(block.instructions, workUnit())}`,
      ...frequencies,
    ].join("\n"),
    heat: heat(frequency, hottest),
    href:
      block.line && block.file >= 0
        ? address({ tab: "source", at: lineAddress(view.fn, block) })
        : null,
  };
}

// A node's key is its block's id, and edges keep their `edge`. Blocks are left out by their
// `precedence`, and then by their runs.
function controlFlowGraph(detail, limit, precedence = () => 0) {
  const { index } = detailProfile();
  const frequency = (block) => block.frequency[index];
  const ranked = descending(descending(detail.blocks, frequency), precedence);
  const hottest = greatest(ranked, frequency);
  const blocks = ranked.slice(0, limit).sort((a, b) => a.id - b.id);
  const nodeOf = new Map(blocks.map((block, i) => [block.id, i]));
  const branchOf = new Map(detail.branches.map((branch) => [branch.block, branch]));
  const nodes = blocks.map((block) =>
    blockNode(block, branchOf.get(block.id), sourceLine(detail, block), hottest),
  );
  const edges = detail.edges
    .filter((edge) => nodeOf.has(edge.from) && nodeOf.has(edge.to))
    .map((edge) => ({
      edge,
      from: nodeOf.get(edge.from),
      to: nodeOf.get(edge.to),
      lines:
        branchOf.has(edge.from) && edge.ordinary
          ? [clip(edge.label, 16), wayShare(detail, edge, detailProfile())]
          : [],
      title: [
        edge.label,
        ...program.profiles.map((p) => `${wayShare(detail, edge, p)} ${p.label}`),
      ].join("\n"),
      heat: heat(frequency(detail.blocks[edge.from]) * edge.probability[index], hottest),
      dashed: !edge.ordinary,
    }));
  const hasMore = blocks.length < ranked.length;
  return {
    nodes,
    edges,
    hasMore,
    focus: [nodes[nodeOf.get(ranked[0].id)]],
    caption: `${hasMore ? `The hottest ${formatCount(limit)} of ` : ""}${plural(ranked.length, "block")}; × gives runs per call`,
  };
}

addTab({
  id: "cfg",
  title: "Control flow",
  order: 20,
  render(panel) {
    const detail = readDetail(view.fn);
    showGraph(panel, FIRST_BLOCKS, (limit) => controlFlowGraph(detail, limit));
  },
});
