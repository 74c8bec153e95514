// The call graph around a function, or with `view.at` "program" that of the costliest functions.

const FIRST_FUNCTIONS = 16;
const REACH = { callees: 0.4, callers: 0.2 }; // what each step away leaves of a call's importance
const SLIGHT = 0.02; // calls with less of the picture's greatest work are drawn only to connect it

// A call's work, or for one that closes a cycle its part of the callee's, by number of calls.
function importance({ caller, callee, count, work }) {
  const { calls, inclusive } = view.profile;
  return work || (caller === callee ? 0 : ratio(count, calls[callee]) * inclusive[callee]);
}

// The calls from other functions that matter most: the most frequent, and the costliest.
function mainCalls(id) {
  const pairs = view.profile.callers[id].filter((pair) => pair.caller !== id);
  return pairs.length
    ? [
        ...new Set(
          ["count", "work"].map(
            (key) => descending(descending(pairs, importance), (pair) => pair[key])[0],
          ),
        ),
      ]
    : [];
}

// Grows outwards from the function and its main callers, always by the call that carries most of
// its work: down through callees of callees, and up through callers of callers. Returns the ids and
// those calls.
function neighbourhood(limit) {
  const { profile, fn } = view;
  const links = new Set(mainCalls(fn.id));
  const ids = new Set([fn.id, ...[...links].map((pair) => pair.caller)]);
  const focus = [...ids];
  let frontier = [];
  const extend = (id, part, direction) => {
    const pairs = profile[direction][id];
    const calls = sum(pairs, (pair) => pair.count);
    for (const pair of pairs) {
      // Idle calls have neither work nor count; they still come in time.
      const weight =
        ratio(importance(pair), profile.inclusive[id]) + 0.1 * ratio(pair.count, calls) + 1e-3;
      frontier.push({
        pair,
        direction,
        part: part * Math.sqrt(weight) * REACH[direction],
        id: direction === "callees" ? pair.callee : pair.caller,
      });
    }
  };
  extend(fn.id, 1, "callees");
  for (const id of focus) extend(id, id === fn.id ? 1 : REACH.callers, "callers");
  while ((frontier = frontier.filter(({ id }) => !ids.has(id))).length && ids.size < limit) {
    const best = frontier.reduce((a, b) => (b.part > a.part ? b : a));
    ids.add(best.id);
    links.add(best.pair);
    extend(best.id, best.part, best.direction);
  }
  return { ids: [...ids], links, focus, hasMore: frontier.length > 0 };
}

function costliest(limit) {
  const { profile } = view;
  const all = program.functions.filter((fn) => !(program.own && fn.system)).map((fn) => fn.id);
  const ids = descending(all, (id) => profile.inclusive[id]).slice(0, limit);
  const chosen = new Set(ids);
  const mainCaller = (id) =>
    descending(
      profile.callers[id].filter((pair) => chosen.has(pair.caller)),
      importance,
    )[0];
  const links = new Set(ids.map(mainCaller));
  return { ids, links, focus: ids.slice(0, 1), hasMore: limit < all.length };
}

// A C++ scope takes a line of its own, which keeps the boxes narrow.
function nameLines(fn) {
  return fn.words
    .slice(-2)
    .map((word, i, all) => clip(word, 28) + (i < all.length - 1 ? "::" : ""));
}

function functionNode(fn, hottest) {
  const { profile } = view;
  const [self, inclusive] = [profile.self, profile.inclusive].map((work) =>
    formatShare(profile.share(work[fn.id])),
  );
  const figures = `${self} self, ${inclusive} inclusive, ${plural(profile.calls[fn.id], "call")}`;
  const isStale = profile.lacks(fn);
  return {
    key: fn.id,
    lines: [...nameLines(fn), isStale ? "stale" : `${self} / ${inclusive}`],
    title: `${fn.name}\n${isStale ? MARKS.stale : figures}`,
    heat: heat(profile.self[fn.id], hottest),
    href: functionAddress(fn),
    current: fn === view.fn,
  };
}

function callGraph(limit) {
  const { profile } = view;
  const whole = view.at === "program";
  const { ids, links, focus, hasMore } = whole ? costliest(limit) : neighbourhood(limit);
  ids.sort((a, b) => profile.inclusive[b] - profile.inclusive[a]);
  const nodeOf = new Map(ids.map((id, i) => [id, i]));
  const pairs = ids.flatMap((id) => profile.callees[id]).filter((pair) => nodeOf.has(pair.callee));
  const heaviest = greatest(pairs, importance);
  const hottest = greatest(ids, (id) => profile.self[id]);
  const matters = (pair) =>
    links.has(pair) ||
    importance(pair) > SLIGHT * heaviest ||
    (pair.count > 0 && [pair.caller, pair.callee].includes(view.fn.id));
  const nodes = ids.map((id) => functionNode(program.functions[id], hottest));
  const scope = (label, at) => button(label, () => go(address({ at })), whole === Boolean(at));
  const workText = (pair) =>
    profile.closesCycle(pair)
      ? "whose work is within the call that began the recursion"
      : `${formatShare(profile.share(pair.work))} of all ${program.unit}`;
  return {
    nodes,
    hasMore,
    edges: pairs.filter(matters).map((pair) => ({
      from: nodeOf.get(pair.caller),
      to: nodeOf.get(pair.callee),
      lines: [`×${formatBrief(pair.count)}`],
      title: `${plural(pair.count, "call")}, ${workText(pair)}`,
      heat: heat(importance(pair), heaviest),
      dashed: !pair.count,
    })),
    focus: focus.map((id) => nodes[nodeOf.get(id)]),
    caption: "Boxes give self / inclusive; × gives calls",
    controls: html("div", { class: "choice" }, scope("this function"), scope("program", "program")),
  };
}

addTab({
  id: "calls",
  title: "Call graph",
  order: 30,
  hasPlaces: true,
  render(panel) {
    if (view.at && view.at !== "program") notifyOfLostPlace();
    showGraph(panel, FIRST_FUNCTIONS, callGraph);
  },
});
