// A function's source, shaded by heat, with its calls and its branches. `view.at` is a lineAddress,
// or several with commas.

const MOST_WAYS = 4; // that a closed branch shows
const MOST_CALLEES = 3; // that a line shows
const HOTTEST_LINES = 3; // that the head of a long function links to
const LONG_FUNCTION = 30; // lines

const KEYWORDS =
  "break case catch class const constexpr continue default delete do else enum for goto if " +
  "inline namespace new operator return sizeof static struct switch template throw try typedef typename " +
  "union using virtual while";

// The groups are a comment and a literal, which view/syntax.c has marked, and a keyword.
const TOKENS = new RegExp(
  String.raw`\t(.*?)\t|\f(.*?)\f|\b(${KEYWORDS.replaceAll(" ", "|")})\b`,
  "s",
);

function colourLine(text) {
  return text.split(TOKENS).map((token, i) => {
    const kind = [null, "comment", "string", "keyword"][i % 4];
    return token && kind ? html("span", { class: kind }, token) : token;
  });
}

// A measured branch that was never reached has no probabilities.
function wayShare(detail, edge, profile) {
  const unknown =
    profile.label === "measured" && !detail.blocks[edge.from].frequency[profile.index];
  return unknown ? "–" : formatShare(edge.probability[profile.index]);
}

function branchTables(detail, { ways, reasons }) {
  return [
    table(
      [
        { title: "way", cell: (way) => way.edge.label },
        ...program.profiles.map((profile) => ({
          title: profile.label,
          class: "number",
          cell: (way) => wayShare(detail, way.edge, profile),
        })),
        {
          title: "",
          cell: (way) =>
            sentence([way.line > 0 && `to line ${way.line}`, way.fact].filter(Boolean).join(": ")),
        },
      ],
      ways,
    ),
    reasons.length > 0 &&
      table(
        [
          { title: "reason", cell: (reason) => reason.name },
          { title: "favours", cell: (reason) => reason.favours },
          {
            title: `${ways[0].edge.label} so far`,
            class: "number",
            cell: (reason) => formatShare(reason.probability),
          },
          { title: "", cell: (reason) => sentence(reason.text) },
        ],
        reasons,
      ),
  ];
}

// The model's reasons have no names of their own, so the strongest speaks for them.
function briefReasons({ ways, reasons }) {
  const names =
    reasons[0]?.name === "feature" ? [reasons[0].text] : reasons.map((reason) => reason.name);
  return [...new Set([...ways.map((way) => way.fact), ...names])].filter(Boolean).join(", ");
}

// Closed, an `if` shows its first way, and a switch its likeliest ones.
function branchRow(detail, branch, indent) {
  const { ways } = branch;
  const shown =
    ways.length === 2
      ? [ways[0]]
      : descending(ways, (way) => way.edge.probability[detailProfile().index]).slice(0, MOST_WAYS);
  const opened = (view.kept.opened ??= {});
  const isOpen = opened[branch.block];
  const toggle = ({ target }) => {
    opened[branch.block] = target.open;
    if (target.children.length === 1) fill(target, {}, branchTables(detail, branch));
  };
  const isUsual = ["guessed", "counted"].includes(branch.evidence);
  return html(
    "details",
    { class: "branch", style: `--indent: ${indent}ch`, open: isOpen ? "" : null, ontoggle: toggle },
    html(
      "summary",
      {},
      html("span", { class: "test" }, clip(branch.text, 44)),
      shown.map(({ edge }) =>
        html(
          "span",
          { class: "way" },
          `${edge.label} `,
          program.profiles.map((profile) => [
            profile.index > 0 && " · ",
            html(
              profile === detailProfile() ? "b" : "span",
              { title: profile.label },
              wayShare(detail, edge, profile),
            ),
          ]),
        ),
      ),
      !isUsual && evidenceBadge(branch.evidence),
      html("span", {}, sentence(briefReasons(branch))),
    ),
    isOpen && branchTables(detail, branch),
  );
}

function calleeLinks(calls) {
  const callees = new Map();
  for (const { callee, work } of calls)
    if (callee?.listed) callees.set(callee, (callees.get(callee) ?? 0) + work);
  return descending(callees, ([, work]) => work)
    .slice(0, MOST_CALLEES)
    .map(([fn]) =>
      html(
        "a",
        { class: "callee", href: address({ fn }), title: fn.name },
        `→ ${clip(ownName(fn), 30)}`,
      ),
    );
}

// `scales` holds, by profile, the work of the function's `hottest` line and that of `all` of them.
function workCell(line, profile, scales) {
  const work = line?.inclusive[profile.index];
  if (!work) return html("span", { class: "work" });
  const { hottest, all } = scales[profile.index];
  const [self, inclusive] = [line.self[profile.index], work].map(profile.share).map(formatShare);
  const title = `Of the program: ${self} self, ${inclusive} inclusive`;
  const style = `--heat: ${heat(work, hottest)}`;
  return html("span", { class: "work", style, title }, formatShare(ratio(work, all)));
}

function lineRow(number, text, line, scales) {
  const { index } = detailProfile();
  const runs = detailProfile().lacks(view.fn) ? undefined : line?.count[index];
  const isKnown = runs !== undefined;
  return html(
    "div",
    { class: "line", style: `--heat: ${heat(line?.inclusive[index] ?? 0, scales[index].hottest)}` },
    html(
      "span",
      { class: "margin" },
      program.profiles.map((profile) => workCell(line, profile, scales)),
      html(
        "span",
        { class: "runs", title: isKnown ? formatCount(runs) : null },
        isKnown && formatBrief(runs),
      ),
      html("span", { class: "numeral" }, String(number)),
    ),
    html("code", {}, colourLine(text ?? "")),
    line && calleeLinks(line.calls[index]),
  );
}

// By file, a map from each line to show to its text. Those of a missing file have none.
function shownLines(detail, lines) {
  const files = new Map();
  for (const { file, first, lines: texts } of detail.excerpts) {
    const shown = slot(files, file, () => new Map());
    texts.forEach((text, i) => shown.set(first + i, text));
  }
  for (const { file, line } of lines.values())
    if (line && files.has(file)) slot(files.get(file), line, () => undefined);
  return files;
}

function hottestLinks(hottest) {
  return html(
    "span",
    { class: "hottest" },
    "hottest:",
    hottest.map((line, i) =>
      html(
        "a",
        { id: `hottest-${i}`, href: address({ at: lineAddress(view.fn, line) }) },
        lineAddress(view.fn, line),
      ),
    ),
  );
}

function sourceHead(file, hottest) {
  const toggle = (event) => {
    settings.branches = event.target.checked;
    event.target.closest(".source").classList.toggle("plain", !settings.branches);
  };
  return html(
    "div",
    { class: "line head" },
    html(
      "span",
      { class: "margin" },
      program.profiles.map((profile) =>
        html(
          "span",
          {
            class: "work",
            title: "The line's share of this function's work, callees included",
          },
          program.profiles.length > 1 ? profile.label : "work",
        ),
      ),
      html("span", { class: "runs" }, "runs"),
      html("span", { class: "numeral" }),
    ),
    html(
      "span",
      { class: "path", title: program.files[file].path },
      baseName(program.files[file].path),
    ),
    file === view.fn.file && hottest.length > 0 && hottestLinks(hottest),
    file === view.fn.file &&
      html(
        "label",
        {},
        html("input", {
          id: "branches",
          type: "checkbox",
          checked: settings.branches ? "" : null,
          onchange: toggle,
        }),
        " branches",
      ),
  );
}

// Scrolls no further than it must to show the rows, or else the most of them that fit together.
function revealRows(panel, rows) {
  const origin = panel.getBoundingClientRect().top;
  const tops = rows.map((row) => row.getBoundingClientRect().top - origin);
  const room = 0.8 * panel.clientHeight;
  const [shown] = descending(
    tops.map((first) => tops.filter((top) => top >= first && top < first + room)),
    ({ length }) => length,
  );
  if (shown?.at(-1) > room) panel.scrollTop = (shown[0] + shown.at(-1) - panel.clientHeight) / 2;
}

function renderSource(panel) {
  const detail = readDetail(view.fn);
  const lines = linesOf(detail);
  const scales = program.profiles.map(({ index }) => {
    const work = [[...lines.values()], (line) => line.inclusive[index]];
    return { hottest: greatest(...work), all: sum(...work) };
  });
  const files = shownLines(detail, lines);
  const work = (line) => line.inclusive[detailProfile().index];
  const hottest = descending(lines.values(), work)
    .filter((line) => work(line) && files.get(line.file)?.has(line.line))
    .slice(0, HOTTEST_LINES);
  const isLong = sum([...files.values()], ({ size }) => size) > LONG_FUNCTION;

  const source = html("div", { class: settings.branches ? "source" : "source plain" });
  const wanted = new Set(view.at?.split(","));
  for (const [file, shown] of files) {
    const { problem } = program.files[file];
    fill(source, {}, [
      sourceHead(file, isLong ? hottest : []),
      problem && html("p", { class: "problem" }, problem),
    ]);
    let previous;
    for (const [number, text] of descending(shown, ([n]) => -n)) {
      const line = lines.get(`${file}:${number}`);
      const row = lineRow(number, text, line, scales);
      // Version 1 of the page gave a file by its number.
      const names = [lineAddress(view.fn, { file, line: number }), `${file}:${number}`];
      row.classList.toggle("after-gap", text !== undefined && number > previous + 1);
      row.classList.toggle(
        "current",
        names.some((name) => wanted.has(name)),
      );
      row.classList.toggle("peak", Boolean(line) && line === hottest[0]);
      const indent = Math.max(withoutMarks(text ?? "").search(/\S/), 0);
      fill(source, {}, [row, line?.branches.map((branch) => branchRow(detail, branch, indent))]);
      previous = number;
    }
  }
  panel.append(source);
  const isFound = source.querySelector(".current");
  if (view.at && !isFound) notifyOfLostPlace("line");
  revealRows(panel, [...source.querySelectorAll(isFound ? ".current" : ".peak")]);
}

addTab({ id: "source", title: "Source", order: 10, hasPlaces: true, render: renderSource });
