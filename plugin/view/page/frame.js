// The header, the tabs and the heading, around the panel that a tab fills.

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

const EVIDENCE = {
  counted: "Counted in a run",
  stated: "Stated in the source, an assumption or an option",
  proved: "Holds for every input",
  supposed: "Holds if nothing wraps, loops run to their ends and bounds stay put",
  guessed: "The estimator's guess",
};

const tabs = [];

// What the reader chooses once for all functions.
const settings = { branches: true };

// Each file of tabs/ calls this with {id, title, order, render(panel)}. `render` fills the empty
// panel from `view`. Optional are `available()`; `hasPlaces`, if it reads `view.at`; `ofProgram`,
// for a tab about the whole program; and `marksFunction`, if such a tab still points out the
// chosen function.
function addTab(tab) {
  tabs.push(tab);
}

const showsFunction = (tab) => !tab.ofProgram || tab.marksFunction;

// A message above the panel, until the view changes.
function notify(text) {
  byId("notices").append(html("p", { class: "problem" }, text));
}

function notifyOfLostPlace(what = "place") {
  notify(`The ${what} that this link names is not here. The program may have changed since.`);
}

const markBadge = (mark) => html("span", { class: "mark", title: MARKS[mark] }, mark);

const evidenceBadge = (evidence) =>
  evidence && html("span", { class: `mark ${evidence}`, title: EVIDENCE[evidence] }, evidence);

// The profile for a function's blocks and lines.
function detailProfile() {
  return view.profile.lacks(view.fn) ? program.profiles[0] : view.profile;
}

function figuresOf(fn, profile) {
  const figure = (value, name, title, more) =>
    html("span", { title }, html("b", {}, value), ` ${name}`, more);
  const calls = formatCount(profile.calls[fn.id]);
  const range = profile.rangeOf(fn);
  return html(
    "div",
    { class: "figures" },
    program.profiles.length > 1 && html("span", { class: "label" }, profile.label),
    !profile.lacks(fn) && [
      figure(
        formatShare(profile.share(profile.self[fn.id])),
        "self",
        meaningOf("self"),
        range && html("span", { title: meaningOf("likely") }, ` (likely ${formatRange(range)})`),
      ),
      figure(
        formatShare(profile.share(profile.inclusive[fn.id])),
        "inclusive",
        meaningOf("inclusive"),
      ),
      figure(calls, calls === "1" ? "call" : "calls", meaningOf("calls")),
    ],
    profile.marks[fn.id].map(markBadge),
  );
}

function meaningOf(term) {
  return {
    self: `The share of all ${program.unit} that a function's own code takes${
      program.own ? ", with what it calls in system headers" : ""
    }`,
    inclusive: "The same with all that it calls; rough within a recursion",
    calls: "How often it is called: in one run if estimated, in all runs if measured",
    likely: "In real runs, about four functions in five have a self within their likely range",
  }[term];
}

function showHeader() {
  const { profile } = view;
  const reached = profile.calls.filter((calls) => calls > 0).length;
  const { length } = profile.guesses;
  replaceChildren(
    byId("origin"),
    `${plural(profile.total, workUnit())}, ${profile.origin}; `,
    `${formatCount(reached)} of ${plural(program.functions.length, "function")} run`,
    program.note && `. ${program.note}`,
    length > 0 &&
      view.fn && [
        ". Much hangs on ",
        html(
          "a",
          { href: address({ tab: "summary" }) },
          length > 1 ? `${length} guesses` : "a guess",
        ),
      ],
  );
  for (const { index } of program.profiles)
    byId("profiles").children[index]?.setAttribute("aria-pressed", index === profile.index);
}

function showHeading() {
  const { fn, tab } = view;
  const signature = signatureOf(fn);
  replaceChildren(
    byId("heading"),
    showsFunction(tab) && [
      html(
        "div",
        { class: "title" },
        html("h2", { title: fn.name }, nameSpans(fn)),
        link(
          tab.ofProgram ? address({ tab: "source" }) : null,
          { class: "place", title: placeText(fn.file, fn.line) },
          baseName(placeText(fn.file, fn.line)),
        ),
      ),
      !signature.endsWith(fn.brief) &&
        html("div", { class: "signature clipped", title: signature }, signature),
      program.profiles.map((profile) => figuresOf(fn, profile)),
    ],
  );
  if (!tab.ofProgram && view.profile.isStale(fn))
    notify(`Its counts are stale: it has changed since, so run this build again. ${staleRemedy()}`);
}

function staleRemedy() {
  if (!view.profile.lacks(view.fn)) return `${MARKS.carried}.`;
  return detailProfile() === view.profile ? "" : "Its lines and blocks show the estimate.";
}

// The tabs and the switch of profiles are made once, so they keep the focus.
function showTabs() {
  for (const tab of tabs)
    fill(
      byId(`tab-${tab.id}`),
      {
        href: address({ tab: tab.id, at: tab === view.tab ? view.at : lastVisit(tab)?.at }),
        "aria-selected": tab === view.tab,
        tabindex: tab === view.tab ? 0 : -1,
      },
      [],
    );
  byId("panel").setAttribute("aria-labelledby", `tab-${view.tab.id}`);
}

function stepThroughTabs(event) {
  const here = tabs.indexOf(view.tab);
  const next = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 }[event.key];
  if (next === undefined || hasModifier(event)) return;
  event.preventDefault();
  const element = byId(`tab-${tabs.at(next % tabs.length).id}`);
  element.focus();
  element.click();
}

// The panel, or the part of it that holds text beside a graph.
const scrollingText = () => byId("panel").querySelector(".beside") ?? byId("panel");

// What the arrow keys scroll.
const scrollingPart = () => byId("panel").querySelector(".canvas") ?? byId("panel");

// The focus stays on the element with its id, or else in the panel.
function keepingFocus(redraw) {
  const focused = document.activeElement;
  redraw();
  byId("panel").tabIndex = scrollingPart() === byId("panel") ? 0 : -1;
  if (focused.isConnected && focused !== byId("panel")) return;
  (byId(focused.id) ?? scrollingPart()).focus({ preventScroll: true });
  if (document.activeElement === byId("panel")) scrollingPart().focus({ preventScroll: true });
}

function showPanel() {
  const panel = byId("panel");
  panel.replaceChildren();
  panel.scrollTo(0, 0);
  view.note = null;
  if (view.at && !view.tab.hasPlaces) notifyOfLostPlace();
  view.tab.render(panel);
  if (view.kept.scroll) scrollingText().scrollTo(...view.kept.scroll);
}

// `kept` and `list` are from an entry of the history.
function show({ kept, list, resumes }) {
  keepingFocus(() => {
    byId("notices").replaceChildren();
    readAddress();
    showHeader();
    if (!view.fn) {
      replaceChildren(byId("panel"), note("This program has no functions."));
      return;
    }
    const subject = showsFunction(view.tab) ? shortLabel(view.fn) : view.tab.title;
    document.title = `${subject} – ${program.title} – staticprof`;
    view.kept = kept ?? ((resumes && lastVisit(view.tab)?.kept) || {});
    showHeading();
    showTabs();
    updateList(list);
    showPanel();
  });
}

function startFrame() {
  const available = tabs.filter((tab) => tab.available?.() ?? true);
  tabs.splice(0, tabs.length, ...descending(available, (tab) => -tab.order));
  byId("title").textContent = program.title;
  if (!program.functions.some((fn) => fn.listed)) return;
  const group = (title, ofProgram) =>
    html(
      "div",
      { role: "presentation" },
      html("span", { "aria-hidden": true }, title),
      tabs
        .filter((tab) => Boolean(tab.ofProgram) === ofProgram)
        .map((tab) =>
          html("a", { id: `tab-${tab.id}`, role: "tab", "data-resumes": "" }, tab.title),
        ),
    );
  fill(byId("tabs"), { onkeydown: stepThroughTabs }, [
    group("Function", false),
    group("Program", true),
  ]);
  const choose = (profile) => () => go(address({ profile, at: view.at }), { resumes: true });
  if (program.profiles.length > 1)
    fill(
      byId("profiles"),
      {},
      program.profiles.map((profile) => button(profile.label, choose(profile))),
    );
}

addEventListener("DOMContentLoaded", () => {
  readProgram();
  startFrame();
  startList();
  startHistory();
});
