// Reads what view/page_data.c wrote, and gives names to the fields of its rows.

// {title, creator, cost, unit, own, files, functions, profiles}. A profile holds arrays indexed by a
// function's id: `calls`, `self`, `inclusive`, `marks`, and the pairs that lead to its `callers`
// and `callees`.
const program = {};

// "instruction" or "cycle".
const workUnit = () => program.unit.slice(0, -1);

// Returns a function that parses one line of a block.
function lazyLines(id) {
  let lines;
  return (index) => JSON.parse((lines ??= byId(id).textContent.split("\n"))[index]);
}

const detailLine = lazyLines("details");
const textLine = lazyLines("texts");
const textAt = (number) => (number < 0 ? null : textLine(number));

// The marks of a function whose figures were not wholly counted.
const BASES = ["partial", "carried", "sampled", "estimated"];

function groupPairs(pairs, end) {
  const groups = program.functions.map(() => []);
  for (const pair of pairs) groups[pair[end]].push(pair);
  return groups;
}

// For --own: a call that system headers make is shared among the user's functions that led to it.
function ownPairs(pairs) {
  const callers = groupPairs(pairs, "callee");
  const known = new Map();
  const ownersOf = (id) => {
    if (!program.functions[id].system) return new Map([[id, 1]]);
    if (known.has(id)) return known.get(id);
    known.set(id, new Map()); // a recursion finds no more
    const weight = callers[id].some((pair) => pair.work) ? "work" : "count";
    const all = sum(callers[id], (pair) => pair[weight]);
    const owners = new Map(all ? [] : [[id, 1]]);
    for (const pair of callers[id].filter((each) => each[weight]))
      for (const [owner, part] of ownersOf(pair.caller))
        owners.set(owner, (owners.get(owner) ?? 0) + (part * pair[weight]) / all);
    return known.set(id, owners).get(id);
  };
  const own = new Map();
  for (const { caller, callee, count, work } of pairs) {
    if (program.functions[callee].system) continue;
    for (const [owner, part] of ownersOf(caller)) {
      const pair = slot(own, `${owner} ${callee}`, () => ({
        caller: owner,
        callee,
        count: 0,
        work: 0,
      }));
      pair.count += part * count;
      pair.work += part * work;
    }
  }
  return [...own.values()];
}

function readProfile(profile, index) {
  const all = profile.pairs.map(([caller, callee, count, work]) => ({
    caller,
    callee,
    count,
    work,
  }));
  const pairs = program.own ? ownPairs(all) : all;
  const callees = groupPairs(pairs, "caller");
  const isStale = (fn) => profile.marks[fn.id].includes("stale");
  const reached = new Map();
  const reachedFrom = (id) => {
    const ids = new Set([id]);
    for (const each of ids) for (const pair of callees[each]) if (pair.count) ids.add(pair.callee);
    return ids;
  };
  return {
    ...profile,
    index,
    label: profile.estimator === "measured" ? "measured" : "estimated",
    callers: groupPairs(pairs, "callee"),
    callees,
    share: (work) => ratio(work, profile.total),
    isStale,
    // Its counts are stale and none was carried over. That says nothing, not that nothing ran.
    lacks: (fn) => isStale(fn) && !profile.calls[fn.id],
    basisOf: (fn) => profile.marks[fn.id].find((mark) => BASES.includes(mark)),
    rangeOf: (fn) => profile.ranges[fn.id] || null,
    // Such a call has no work: that lies in the call that began the recursion.
    closesCycle: ({ caller, callee, count, work }) =>
      !work && count > 0 && slot(reached, callee, () => reachedFrom(callee)).has(caller),
  };
}

// `copy` tells apart those that have one symbol and one unit, as when a file is compiled twice.
function readFunctions(rows) {
  const copies = new Map();
  return rows.map(([name, scopes, rest, symbol, unit, file, line, listed, system], id) => {
    const words = scopes.length ? scopes : [name];
    const label = words.join("::");
    const key = `${symbol || name}\n${unit}`;
    const copy = copies.get(key) ?? 0;
    copies.set(key, copy + 1);
    const names = { name, words, label, rest, brief: label + rest, symbol: symbol || name };
    return { id, ...names, unit, copy, file, line, listed: listed > 0, system: system > 0 };
  });
}

function readProgram() {
  Object.assign(program, JSON.parse(byId("summary").textContent));
  program.functions = readFunctions(program.functions);
  program.profiles = program.profiles.map(readProfile);
}

// Whether the text is the function's symbol or its name, with any of its scopes. `spell` is applied
// to both.
function hasName(fn, text, spell = String) {
  return (
    [fn.symbol, fn.name].some((name) => spell(name) === spell(text)) ||
    [fn.label, fn.brief].some((name) => spell(`::${name}`).endsWith(spell(`::${text}`)))
  );
}

// The whole name, as its users would spell it.
const signatureOf = (fn) => (fn.label !== fn.name && detailLine(fn.id)?.signature) || fn.name;

function placeText(file, line) {
  return file < 0 ? "" : `${program.files[file].path}:${line}`;
}

function readBranch([block, file, line, text, evidence, ways, reasons], edgeBetween) {
  return {
    block,
    file,
    line,
    text: textAt(text),
    evidence: textAt(evidence),
    ways: ways.map(([to, line, fact]) => ({
      edge: edgeBetween(block, to),
      line,
      fact: textAt(fact),
    })),
    reasons: reasons.map(([name, text, favours, probability]) => ({
      name: textAt(name),
      text: textAt(text),
      favours: textAt(favours),
      probability,
    })),
  };
}

function readCall([file, line, id, work]) {
  return { file, line, callee: program.functions[id], work };
}

// An excerpt's lines hold the marks of view/syntax.h.
const withoutMarks = (line) => line.replace(/[\t\f]/g, "");

// A line's text, or undefined if the page lacks it.
function sourceLine(detail, { file, line }) {
  const excerpt = detail.excerpts.find(
    (e) => e.file === file && line >= e.first && line < e.first + e.lines.length,
  );
  return excerpt?.lines[line - excerpt.first].replace(/^([\t\f]?) +/, "$1");
}

// A listed function's blocks, edges, branches and excerpts of source. `frequency`, `probability`,
// `lines`, `calls`, `paths` and `why` are indexed by profile. Blocks are numbered from 0, and shown
// from 1.
function readDetail(fn) {
  const detail = detailLine(fn.id);
  const blocks = detail.blocks.map(([file, line, instructions], id) => ({
    id,
    file,
    line,
    instructions,
    frequency: detail.profiles.map((p) => p.blocks[id]),
  }));
  const edges = detail.edges.map(([from, to, label, ordinary], id) => ({
    from,
    to,
    label: textAt(label),
    ordinary,
    probability: detail.profiles.map((p) => p.edges[id]),
  }));
  const ordinaryEdges = new Map(
    edges.filter((e) => e.ordinary).map((e) => [`${e.from} ${e.to}`, e]),
  );
  return {
    blocks,
    edges,
    branches: detail.branches.map((row) =>
      readBranch(row, (from, to) => ordinaryEdges.get(`${from} ${to}`)),
    ),
    excerpts: detail.excerpts.map(([file, first, text]) => ({
      file,
      first,
      lines: textAt(text)?.split("\n") ?? [],
    })),
    lines: detail.profiles.map((p) =>
      p.lines.map(([file, line, count, work]) => ({ file, line, count, work })),
    ),
    calls: detail.profiles.map((p) => p.calls.map(readCall)),
    paths: detail.paths,
    why: detail.profiles.map((p) => p.why),
  };
}

// Everything known of each line, by file and line. Figures are indexed by profile.
function linesOf(detail) {
  const lines = new Map();
  const zeros = () => program.profiles.map(() => 0);
  const at = ({ file, line }) =>
    slot(lines, `${file}:${line}`, () => ({
      file,
      line,
      count: zeros(),
      self: zeros(),
      inclusive: zeros(),
      calls: zeros().map(() => []),
      branches: [],
    }));
  for (const { index } of program.profiles) {
    for (const line of detail.lines[index]) {
      at(line).count[index] += line.count;
      at(line).self[index] += line.work;
      at(line).inclusive[index] += line.work;
    }
    for (const call of detail.calls[index]) {
      at(call).calls[index].push(call);
      at(call).inclusive[index] += call.work;
    }
  }
  for (const branch of detail.branches) at(branch).branches.push(branch);
  return lines;
}
