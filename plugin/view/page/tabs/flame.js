// The calling context tree as a flame graph, callers above callees. `view.at` is the context that
// fills the width, as a hash of each function on the way to it.
//
// A context is {fn, caller, work, callees()}. Those that were not counted are unfolded, as far as
// they can be seen, from the costs of calls. So a function's frames add up to its inclusive share.

const NARROWEST_FRAME = 0.001; // of the width
const NOTICED_FRAME = 0.01;
const FLAME_TEXT = { letter: 6.65, margin: 7, fewest: 3 }; // in pixels, and the letters of a label

// What view/page_traces.c wrote. Each context follows its caller.
function countedContexts({ contexts: rows, total }) {
  const make = (fields) => {
    const callees = [];
    return { ...fields, callees: () => callees };
  };
  const all = make({ work: total });
  const contexts = [];
  for (const [id, parent, calls, work, recursive, deepest] of rows) {
    const caller = contexts[parent] ?? all;
    contexts.push(make({ fn: program.functions[id], caller, calls, work, recursive, deepest }));
    caller.callees().push(contexts.at(-1));
  }
  return all;
}

function unfoldedContexts(profile) {
  const { callers, callees, inclusive } = profile;
  const unfold = (caller, parts) =>
    descending(parts, ([, work]) => work)
      .filter(([, work]) => work > 0)
      .map(([id, work]) => contextOf(caller, id, work));
  const contextOf = (caller, id, work) => {
    const part = ({ callee, work: all }) => [callee, work * ratio(all, inclusive[id])];
    const context = {
      fn: program.functions[id],
      caller,
      work,
      get recursive() {
        return callers[id].some(profile.closesCycle);
      },
      callees: () => unfold(context, callees[id].map(part)),
    };
    return context;
  };
  const roots = profile.roots.map((id) => [
    id,
    inclusive[id] - sum(callers[id], (pair) => pair.work),
  ]);
  const all = { work: profile.total, callees: () => unfold(all, roots) };
  return all;
}

// FNV-1a, since a chain of C++ symbols would be too long for an address.
function frameKey({ fn }) {
  if (!fn) return "other";
  let hash = 0x811c9dc5;
  for (const letter of `${fn.symbol} ${baseName(fn.unit)} ${fn.copy}`)
    hash = Math.imul(hash ^ letter.codePointAt(0), 0x01000193);
  return (hash >>> 7).toString(36);
}

// The contexts from the top down to the one that `view.at` names, or as far as it holds.
function zoomedChain(all) {
  const chain = [all];
  for (const key of view.at?.split("/") ?? []) {
    const next = chain
      .at(-1)
      .callees()
      .find((callee) => frameKey(callee) === key);
    if (!next) {
      notifyOfLostPlace("chain of calls");
      break;
    }
    chain.push(next);
  }
  return chain;
}

function frameTitle({ fn, caller, calls, work, recursive, deepest }) {
  const { profile } = view;
  const share = formatShare(profile.share(work));
  const inclusive = fn && formatShare(profile.share(profile.inclusive[fn.id]));
  return [
    fn?.name ?? (caller ? "The callees that are left out" : "all"),
    `${share} of all ${program.unit}`,
    fn && inclusive !== share && `${inclusive} inclusive, with its other frames`,
    calls != null && plural(calls, "call"),
    recursive && (deepest ? `Recursive, to depth ${formatCount(deepest)}` : "Recursive"),
  ]
    .filter(Boolean)
    .join("\n");
}

// A click chooses the frame's function too, so the other tabs follow.
function flameFrame(context, callees, { left, width, row }) {
  const { fn, caller, work } = context;
  context.at = caller ? [caller.at, frameKey(context)].filter(Boolean).join("/") : "";
  const own = work - sum(callees, (callee) => callee.work);
  const kind = !fn ? " plain" : fn.system ? " system" : "";
  const element = html("a", {
    id: `frame-${context.at}`,
    class: `frame${fn === view.fn ? " current" : ""}${kind}`,
    href: address({ fn: fn?.listed ? fn : view.fn, at: context.at }),
    title: frameTitle(context),
    style: `left: ${100 * left}%; width: ${100 * width}%; --row: ${row}; --heat: ${heat(own, work) * heat(work, view.profile.total) ** 0.3}`,
  });
  return { context, width, element };
}

// A frame too narrow for a word has none, and the Tab key passes it by.
function labelFrame({ context: { fn, caller, recursive }, width, element }, pixels) {
  const room = Math.floor((width * pixels - FLAME_TEXT.margin) / FLAME_TEXT.letter);
  const label = fn ? labelWithin(fn, room) : clip(caller ? "other" : "all", room);
  const isLegible = room > FLAME_TEXT.fewest || (room > 0 && !label.endsWith("…"));
  element.textContent = !isLegible
    ? ""
    : recursive && label.length + 2 <= room
      ? `${label} ↻`
      : label;
  element.tabIndex = isLegible ? 0 : -1;
}

function flameCaption(frames) {
  const { profile } = view;
  const any = (holds) => frames.some(({ context }) => holds(context));
  return [
    `Width is work with callees, ${traceOrigin(profile, profile.contexts)}; colour is work without.`,
    "Click to zoom.",
    any((context) => context.recursive) &&
      (profile.contexts
        ? "↻ is a recursion."
        : "↻ is a recursion: which call began it is a guess."),
    frames.some(({ context, width }) => context.fn?.system && width > NOTICED_FRAME) &&
      "Blue is in system headers, which --own folds into their callers.",
  ]
    .filter(Boolean)
    .join(" ");
}

function renderFlame(panel) {
  const { profile } = view;
  const chain = zoomedChain(
    profile.contexts ? countedContexts(profile) : unfoldedContexts(profile),
  );
  const focus = chain.pop();
  const whole = (row) => ({ left: 0, width: 1, row });
  const frames = chain.map((caller, row) => flameFrame(caller, caller.callees(), whole(row)));

  let rows = 0;
  const waiting = [[focus, whole(chain.length)]];
  for (const [context, place] of waiting) {
    const callees = context.callees();
    frames.push(flameFrame(context, callees, place));
    rows = place.row + 1;
    let { left } = place;
    for (const callee of callees) {
      const width = ratio(callee.work, focus.work);
      if (width >= NARROWEST_FRAME) waiting.push([callee, { left, width, row: rows }]);
      left += width;
    }
  }
  const flame = html(
    "div",
    { class: "flame", style: `--rows: ${rows}` },
    frames.map(({ element }) => element),
  );
  fill(panel, {}, [note(flameCaption(frames)), flame]);
  const label = () => {
    const pixels = flame.clientWidth;
    for (const frame of frames) labelFrame(frame, pixels);
  };
  label();
  new ResizeObserver(label).observe(flame);
  if (chain.length) frames[chain.length].element.scrollIntoView({ block: "nearest" });
}

addTab({
  id: "flame",
  title: "Flame graph",
  order: 40,
  ofProgram: true,
  marksFunction: true,
  hasPlaces: true,
  render: renderFlame,
});
