// What the page shows is in its address, so links and the back button work.

const MARKS = {
  capped: "An endless loop was given a finite count",
  damped: "Recursive: the depth is a guess",
  approximate: "Too tangled to solve exactly",
  stale: "Its counts come from another version of it",
  partial: "Its calls or lines were counted in part, and the rest is estimated to fit",
  carried: "Its unchanged blocks keep their counts, and the rest is estimated",
  sampled: "Its share is from samples, and its calls are estimated to fit",
  estimated: "The counts do not show it, so it is estimated from its callers",
  inlined: "Has no code of its own: its work is in the self of the functions that hold it",
  exceptional: "It runs only after an exception or a longjmp, which are not counted",
  escaped: "It may be called through a pointer or by a library, but no such call is known",
};

const tabs = [];

// {fn, profile, tab, at}. `at` is a place within the tab, in the tab's own terms.
const view = {};

// Each file of tabs/ calls this with {id, title, order, available(), render(panel)}. `available`
// is optional. `render` fills the empty panel from `view`.
function addTab(tab) {
  tabs.push(tab);
}

// The address of the view with some of its parts changed. `tab` is given by its id.
function address({ fn = view.fn, profile = view.profile, tab = view.tab.id, at } = {}) {
  return `#${new URLSearchParams({ function: fn.id, profile: profile.label, tab, ...(at && { at }) })}`;
}

// Functions that --function or --top left out have no address.
function functionAddress(fn, changes) {
  return fn?.listed ? address({ fn, ...changes }) : null;
}

function readAddress() {
  const query = new URLSearchParams(location.hash.slice(1));
  view.profile =
    program.profiles.find((p) => p.label === query.get("profile")) ?? program.profiles.at(-1);
  view.tab = tabs.find((tab) => tab.id === query.get("tab")) ?? tabs[0];
  view.at = query.get("at");
  view.fn = program.functions[query.get("function")];
  if (!view.fn?.listed)
    [view.fn] = descending(
      program.functions.filter((fn) => fn.listed),
      (fn) => view.profile.self[fn.id],
    );
}

function figuresOf(fn, profile) {
  const figure = (value, name) => html("span", {}, html("b", {}, value), ` ${name}`);
  const calls = profile.calls[fn.id];
  return html(
    "div",
    { class: "figures" },
    program.profiles.length > 1 && html("span", { class: "label" }, profile.label),
    figure(formatShare(profile.share(profile.self[fn.id])), "self"),
    figure(formatShare(profile.share(profile.inclusive[fn.id])), "inclusive"),
    figure(formatCount(calls), formatCount(calls) === "1" ? "call" : "calls"),
    profile.marks[fn.id].map((mark) => html("span", { class: "mark", title: MARKS[mark] }, mark)),
  );
}

function showHeader() {
  const { profile } = view;
  const reached = profile.calls.filter((calls) => calls > 0).length;
  byId("origin").textContent =
    `${plural(profile.total, workUnit())}, ${profile.origin}; ` +
    `${formatCount(reached)} of ${plural(program.functions.length, "function")} run` +
    (program.note ? `. ${program.note}` : "");
  if (program.profiles.length > 1 && view.fn)
    replaceChildren(
      byId("profiles"),
      program.profiles.map((other) =>
        button(
          other.label,
          () => {
            location.hash = address({ profile: other });
          },
          other === profile,
        ),
      ),
    );
}

function show() {
  readAddress();
  showHeader();
  const { fn, tab } = view;
  if (!fn) {
    replaceChildren(byId("panel"), html("p", { class: "note" }, "This program has no functions."));
    return;
  }
  document.title = `${fn.brief} – ${program.title} – staticprof`;
  replaceChildren(
    byId("heading"),
    html("h2", { title: `${fn.symbol}\n${placeText(fn.file, fn.line)}` }, fn.name),
    program.profiles.map((profile) => figuresOf(fn, profile)),
  );
  replaceChildren(
    byId("tabs"),
    tabs.map((other) =>
      html(
        "a",
        { role: "tab", href: address({ tab: other.id }), "aria-selected": other === tab },
        other.title,
      ),
    ),
  );
  updateList();
  byId("panel").replaceChildren();
  byId("panel").scrollTo(0, 0);
  tab.render(byId("panel"));
}

addEventListener("DOMContentLoaded", () => {
  readProgram();
  const available = tabs.filter((tab) => tab.available?.() ?? true);
  tabs.splice(0, tabs.length, ...descending(available, (tab) => -tab.order));
  byId("title").textContent = program.title;
  startList();
  show();
  addEventListener("hashchange", show);
});
