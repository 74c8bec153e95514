// A function's source, shaded by heat, with its calls and its branches. `view.at` is FILE:LINE, or
// several with commas.

const MOST_WAYS = 4; // that a closed branch shows
const MOST_CALLEES = 3; // that a line shows

const KEYWORDS =
  "break case catch class const constexpr continue default delete do else enum for goto if " +
  "inline namespace new operator return sizeof static struct switch template throw try typedef typename " +
  "union using virtual while";

// The groups are a comment, a string and a keyword. An excerpt can begin within a comment.
const TOKENS = new RegExp(
  [
    String.raw`(\/\/.*|\/\*[^]*?(?:\*\/|$)|^(?:(?!\/\*)[^]){0,200}?\*\/)`,
    String.raw`("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n]){1,4}')`,
    String.raw`\b(${KEYWORDS.replaceAll(" ", "|")})\b`,
  ].join("|"),
);

let showsBranches = true;

// Returns the children of each line.
function colourLines(lines) {
  const coloured = lines.map(() => []);
  let line = 0;
  lines
    .join("\n")
    .split(TOKENS)
    .forEach((token, i) => {
      const kind = [null, "faint", "string", "keyword"][i % 4];
      token?.split("\n").forEach((piece, k) => {
        line += k > 0;
        coloured[line]?.push(kind ? html("span", { class: kind }, piece) : piece);
      });
    });
  return coloured;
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
            [way.line > 0 && `to line ${way.line}`, way.fact].filter(Boolean).join(": "),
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
          { title: "", cell: (reason) => reason.text },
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
      : descending(ways, (way) => way.edge.probability[view.profile.index]).slice(0, MOST_WAYS);
  const open = (event) => {
    if (event.target.children.length === 1) fill(event.target, {}, branchTables(detail, branch));
  };
  return html(
    "details",
    { class: "branch", style: `--indent: ${indent}ch`, ontoggle: open },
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
              profile === view.profile ? "b" : "span",
              { title: profile.label },
              wayShare(detail, edge, profile),
            ),
          ]),
        ),
      ),
      html("span", {}, briefReasons(branch)),
    ),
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
        `→ ${clip(withoutParameters(fn.brief).split("::").at(-1), 30)}`,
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

function lineRow(number, code, line, scales) {
  const { index } = view.profile;
  const runs = line?.count[index];
  return html(
    "div",
    { class: "line", style: `--heat: ${heat(line?.inclusive[index] ?? 0, scales[index].hottest)}` },
    html(
      "span",
      { class: "margin" },
      program.profiles.map((profile) => workCell(line, profile, scales)),
      html("span", { class: "runs", title: line && formatCount(runs) }, line && formatBrief(runs)),
      html("span", { class: "numeral" }, String(number)),
    ),
    html("code", {}, code),
    line && calleeLinks(line.calls[index]),
  );
}

// By file, a map from each line to show to its {text, code}. Those of a missing file have neither.
function shownLines(detail, lines) {
  const files = new Map();
  for (const { file, first, lines: texts } of detail.excerpts) {
    const shown = slot(files, file, () => new Map());
    colourLines(texts).forEach((code, i) => shown.set(first + i, { text: texts[i], code }));
  }
  for (const { file, line } of lines.values())
    if (line && files.has(file)) slot(files.get(file), line, () => ({}));
  return files;
}

function sourceHead(file) {
  const toggle = (event) => {
    showsBranches = event.target.checked;
    event.target.closest(".source").classList.toggle("plain", !showsBranches);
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
    html("span", {}, program.files[file].path),
    file === view.fn.file &&
      html(
        "label",
        {},
        html("input", { type: "checkbox", checked: showsBranches ? "" : null, onchange: toggle }),
        " branches",
      ),
  );
}

function renderSource(panel) {
  const detail = readDetail(view.fn);
  const lines = linesOf(detail);
  const scales = program.profiles.map(({ index }) => {
    const work = [[...lines.values()], (line) => line.inclusive[index]];
    return { hottest: greatest(...work), all: sum(...work) };
  });
  const source = html("div", { class: showsBranches ? "source" : "source plain" });
  const wanted = new Set(view.at?.split(","));
  for (const [file, shown] of shownLines(detail, lines)) {
    const { problem } = program.files[file];
    fill(source, {}, [sourceHead(file), problem && html("p", { class: "problem" }, problem)]);
    let previous;
    for (const [number, { text, code }] of descending(shown, ([n]) => -n)) {
      const line = lines.get(`${file}:${number}`);
      const row = lineRow(number, code, line, scales);
      row.classList.toggle("after-gap", text !== undefined && number > previous + 1);
      row.classList.toggle("current", wanted.has(`${file}:${number}`));
      const indent = Math.max(text?.search(/\S/) ?? 0, 0);
      fill(source, {}, [row, line?.branches.map((branch) => branchRow(detail, branch, indent))]);
      previous = number;
    }
  }
  panel.append(source);
  source.querySelector(".current")?.scrollIntoView({ block: "center", inline: "start" });
}

addTab({ id: "source", title: "Source", order: 10, render: renderSource });
