// Functions' names, cut from the outside in: a C++ function's own name is the last thing to go.

// A function has `words`, its scopes and then its own name, and the `rest` that follows them.
const ownName = (fn) => fn.words.at(-1);
const scopeOf = (fn) => fn.label.slice(0, -ownName(fn).length);

// With its class, or for a lambda with the function that holds it.
const shortLabel = (fn) => fn.words.slice(-2).join("::");

// As many scopes as fit in `length` characters.
function labelWithin(fn, length) {
  for (let first = 0; first < fn.words.length; first++) {
    const label = fn.words.slice(first).join("::");
    if (label.length <= length) return label;
  }
  return clip(ownName(fn), length);
}

function nameSpans(fn) {
  return [
    scopeOf(fn) && html("span", { class: "scope" }, html("bdi", {}, scopeOf(fn))),
    html("span", { class: "own" }, ownName(fn)),
    fn.rest && html("span", { class: "rest" }, fn.rest),
  ];
}

// A link, unless the function was left out of the page.
function functionLink(fn, changes) {
  return link(
    functionAddress(fn, { tab: "source", ...changes }),
    { class: "name", title: fn.name },
    nameSpans(fn),
  );
}

// `place` is [function, file, line], in which -1 is not known.
function placeLink([id, file, line]) {
  if (file < 0) return null;
  const fn = program.functions[id];
  return link(
    functionAddress(fn, { tab: "source", at: lineAddress(fn, { file, line }) }),
    { title: placeText(file, line) },
    baseName(placeText(file, line)),
  );
}
