// What the page shows is in its address. That holds names, not numbers, so it outlasts a rebuild.

// {fn, profile, tab, at, kept}. `at` is a place within the tab, in the tab's own terms, and `kept`
// is for history.js.
const view = {};

// The address of the view with some of its parts changed. `tab` is given by its id.
function address({ fn = view.fn, profile = view.profile, tab = view.tab.id, at } = {}) {
  const parts = {
    function: fn.symbol,
    unit: fn.unit,
    copy: fn.copy,
    profile: profile.label,
    tab,
    at,
  };
  const query = new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
  return `#${String(query).replace(/%2C|%2F|%3A/g, decodeURIComponent)}`;
}

// Functions that --function, --top or --own left out have no address.
function functionAddress(fn, changes) {
  return fn?.listed ? address({ fn, ...changes }) : null;
}

// How `at` names a line: by its number, after its file's name if that is not the function's own.
function lineAddress(fn, { file, line }) {
  const name = encodeURIComponent(baseName(program.files[file].path));
  return file === fn.file ? String(line) : `${name}:${line}`;
}

// For a small whole number in an address; anything else finds nothing.
const itemAt = (items, text) => (/^\d+$/.test(text) ? items[Number(text)] : undefined);

const costliestOf = (functions) => descending(functions, (fn) => view.profile.self[fn.id])[0];

// Of those with one symbol, the one from the same unit, though the build may have moved.
function namesakeIn(functions, unit, copy) {
  const found =
    functions.find((fn) => fn.unit === unit && fn.copy === Number(copy)) ??
    functions.find((fn) => unit && baseName(fn.unit) === baseName(unit));
  const fn = found ?? costliestOf(functions);
  if (!found && unit && fn.unit)
    notify(`${unit} has no ${fn.label} now. This is the one in ${fn.unit}.`);
  return fn;
}

// An address that is typed may give a name for the symbol. Version 1 of the page gave a number.
function functionOf(query) {
  const wanted = query.get("function");
  if (!wanted) return undefined;
  let named = program.functions.filter((fn) => fn.symbol === wanted);
  if (!named.length) named = program.functions.filter((fn) => hasName(fn, wanted));
  const fn = named.length
    ? namesakeIn(named, query.get("unit") ?? "", query.get("copy"))
    : itemAt(program.functions, wanted);
  if (!fn) notify(`This profile has no function ${clip(wanted, 80)}. It may have been renamed.`);
  else if (!fn.listed) notify(`--function, --top or --own left ${fn.label} out of this page.`);
  else if (!named.length)
    notify("This old link gives a function by its number, which a rebuild may have changed.");
  return fn?.listed ? fn : undefined;
}

function readAddress() {
  const query = new URLSearchParams(location.hash.slice(1));
  view.profile =
    program.profiles.find((p) => p.label === query.get("profile")) ?? program.profiles.at(-1);
  const tab = tabs.find(({ id }) => id === query.get("tab"));
  if (!tab && query.get("tab")) notify(`This page has no tab ${clip(query.get("tab"), 40)}.`);
  view.tab = tab ?? tabs[0];
  const fn = functionOf(query);
  const isLost =
    (!fn && query.get("function") && !view.tab.ofProgram) || (!tab && query.get("tab"));
  view.at = (!isLost && query.get("at")) || null;
  view.fn = fn ?? costliestOf(program.functions.filter(({ listed }) => listed));
}
