// Each function's estimated share against its measured one.

const PLOT = { side: 380, margin: 56, decades: 5 }; // smaller shares lie on the axes
const MOST_POINTS = 1000;
const MOST_MISSES = 15;

// From a share to pixels from the origin.
function plotted(share) {
  return PLOT.side * Math.max(1 + Math.log10(share) / PLOT.decades, 0);
}

function plotAxes() {
  const { side, decades } = PLOT;
  const ticks = Array.from({ length: decades + 1 }, (_, i) => {
    const at = plotted(10 ** -i);
    const label = `${i === decades ? "≤" : ""}${formatCount(100 / 10 ** i)}%`;
    return [
      svg("path", { d: `M${at} 0V${side}M0 ${side - at}H${side}` }),
      svg("text", { x: at, y: side + 18 }, label),
      svg("text", { x: -8, y: side - at + 4, class: "left" }, label),
    ];
  });
  return [
    ticks,
    svg("path", { d: `M0 ${side}L${side} 0`, class: "agreement" }),
    svg("text", { x: side / 2, y: side + 38 }, "measured"),
    svg("text", { transform: `translate(${-PLOT.margin} ${side / 2}) rotate(-90)` }, "estimated"),
  ];
}

function plotPoint({ fn, estimated, measured }) {
  return svg(
    "a",
    {
      href: address({ fn, tab: "source" }),
      class: fn === view.fn ? "current" : null,
      tabindex: -1,
    },
    svg(
      "title",
      {},
      `${fn.name}\n${formatShare(estimated)} estimated, ${formatShare(measured)} measured`,
    ),
    svg("circle", { cx: plotted(measured), cy: PLOT.side - plotted(estimated), r: 3.5 }),
  );
}

// A function that was not measured in this version would only show a false difference.
function isMeasured(fn) {
  const measured = program.profiles[1];
  return !measured.isStale(fn) && !["carried", "estimated"].includes(measured.basisOf(fn));
}

function leftOutNote(functions) {
  const marked = (fn) =>
    html("li", {}, functionLink(fn), program.profiles[1].marks[fn.id].map(markBadge));
  return [
    html(
      "h3",
      {},
      `Left out: ${plural(functions.length, "function")} that the counts do not cover`,
    ),
    html("ul", { class: "left-out" }, functions.slice(0, MOST_MISSES).map(marked)),
  ];
}

function renderComparison(panel) {
  const compared = program.functions.filter(isMeasured);
  const totals = program.profiles.map(({ self }) => sum(compared, (fn) => self[fn.id]));
  const rows = compared
    .filter((fn) => fn.listed)
    .map((fn) => {
      const [estimated, measured] = program.profiles.map(({ self, index }) =>
        ratio(self[fn.id], totals[index]),
      );
      return { fn, estimated, measured };
    });
  const leftOut = descending(
    program.functions.filter((fn) => fn.listed && !isMeasured(fn)),
    (fn) => program.profiles[0].self[fn.id],
  );
  const whole =
    compared.length < program.functions.length
      ? "the work of those that were measured"
      : `all ${program.unit}`;
  const points = descending(rows, (row) => Math.max(row.estimated, row.measured)).slice(
    0,
    MOST_POINTS,
  );
  const [width, height] = [PLOT.side + PLOT.margin + 40, PLOT.side + PLOT.margin];
  fill(panel, {}, [
    html("h3", {}, `Each function's own share of ${whole}`),
    svg(
      "svg",
      { class: "plot", width, height, viewBox: `${-PLOT.margin - 16} -10 ${width} ${height}` },
      plotAxes(),
      points.map(plotPoint),
    ),
    html("h3", {}, "Where the two differ most"),
    table(
      [
        ...["estimated", "measured"].map((key) => ({
          title: key,
          class: "number",
          cell: (row) => shareCell(row[key]),
        })),
        {
          title: "function",
          class: "clipped",
          cell: ({ fn }) => functionLink(fn),
        },
      ],
      descending(
        rows.filter((row) => row.estimated || row.measured),
        (row) => Math.abs(row.estimated - row.measured),
      ).slice(0, MOST_MISSES),
    ),
    leftOut.length > 0 && leftOutNote(leftOut),
  ]);
}

addTab({
  id: "compare",
  title: "Estimate and measurement",
  order: 90,
  ofProgram: true,
  available: () => program.profiles.length > 1,
  render: renderComparison,
});
