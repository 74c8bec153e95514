// Where the work goes, what that rests on, and how to read the page.

const SUMMARY_ROWS = 10;

// A share as a bar, with its likely range as a whisker. `most` fills the width.
function shareBar(share, range, most) {
  const percent = (value) => `${100 * ratio(value, most)}%`;
  return html(
    "div",
    { class: "bar" },
    html("span", { style: `width: ${percent(share)}` }),
    range &&
      html("i", { style: `left: ${percent(range[0])}; width: ${percent(range[1] - range[0])}` }),
  );
}

function costliestTable(profile) {
  const share = (fn) => profile.share(profile.self[fn.id]);
  const shown = descending(
    program.functions.filter((fn) => fn.listed && share(fn)),
    share,
  ).slice(0, SUMMARY_ROWS);
  const most = greatest(shown, (fn) => profile.rangeOf(fn)?.[1] ?? share(fn));
  return [
    html(
      "h3",
      {},
      `${formatShare(sum(shown, share))} of the work is in ${plural(shown.length, "function")}`,
    ),
    table(
      [
        { title: "function", class: "clipped", cell: (fn) => functionLink(fn) },
        { title: "self", class: "number", cell: (fn) => selfCell(profile, fn) },
        shown.some(profile.rangeOf) && {
          title: "likely",
          class: "number",
          cell: (fn) => profile.rangeOf(fn) && formatRange(profile.rangeOf(fn)),
        },
        { title: "", cell: (fn) => shareBar(share(fn), profile.rangeOf(fn), most) },
      ].filter(Boolean),
      shown,
    ),
  ];
}

function groundsOf({ label, guesses, notes }) {
  const lines = [
    label === "estimated" &&
      `These figures come from the code alone, with no run${program.profiles[1] ? "" : "; --counts puts one beside them"}`,
    ...notes.split("\n"),
  ].filter(Boolean);
  const guessItem = ({ place, text, assumption }) =>
    html("li", {}, placeLink(place), `: ${text}`, assumption && html("pre", {}, assumption));
  return [
    lines.length > 0 && [
      html("h3", {}, "What it rests on"),
      html(
        "ul",
        {},
        lines.map((line) => html("li", {}, line)),
      ),
    ],
    guesses.length > 0 && [
      html(
        "h3",
        {},
        "Most of the total hangs on these guesses; correct them in a file for --assume",
      ),
      html("ul", {}, guesses.map(guessItem)),
    ],
  ];
}

function legendOf(profile) {
  const terms = ["self", "inclusive", "calls", ...(profile.ranges.some(Boolean) ? ["likely"] : [])];
  const marks = new Set(program.profiles.flatMap((each) => each.marks.flat()));
  const entry = (term, meaning) => [html("dt", {}, term), html("dd", {}, meaning)];
  const key = (name) => html("kbd", {}, name);
  return [
    html("h3", {}, "How to read it"),
    html(
      "dl",
      {},
      terms.map((term) => entry(term, meaningOf(term))),
      BASES.some((basis) => marks.has(basis)) && entry("~", "Not wholly counted"),
      [...marks].map((mark) => entry(markBadge(mark), MARKS[mark])),
      entry(key("/"), "Search"),
      entry([key("↑"), key("↓")], "Step through the list; Enter moves on to the function"),
      entry([key("←"), key("→")], "Step through the tabs"),
      entry([key("Ctrl"), " scroll"], "Zoom a graph; drag to move it"),
    ),
    note(`Made by ${program.creator}.`),
  ];
}

addTab({
  id: "summary",
  title: "Summary",
  order: 35,
  ofProgram: true,
  render: (panel) =>
    fill(
      panel,
      {},
      [costliestTable, groundsOf, legendOf].map((part) => part(view.profile)),
    ),
});
