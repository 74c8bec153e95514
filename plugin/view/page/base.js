// Making elements, and spelling numbers as view/terminal.c does.

const byId = (id) => document.getElementById(id);

// Children are nodes or text, never markup, so no name or line of source can become an element.
// Attributes that start with "on" are listeners. Absent attributes and children are left out.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function replaceChildren(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

function button(label, onclick, pressed) {
  return html("button", { id: `button-${label}`, onclick, "aria-pressed": pressed }, label);
}

// Plain text if there is nowhere to go.
function link(href, attributes, ...children) {
  return html(href ? "a" : "span", { href, ...attributes }, children);
}

const note = (...children) => html("p", { class: "note" }, children);

// The command's sentences quote code in backticks.
const sentence = (text) =>
  (text ?? "").split(/`([^`]+)`/).map((piece, i) => (i % 2 ? html("code", {}, piece) : piece));

const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey;

// A column is {title, class, cell(row)}, and may have a `hint`.
function table(columns, rows) {
  return html(
    "table",
    {},
    html(
      "tr",
      {},
      columns.map((column) =>
        html("th", { class: column.class, title: column.hint }, column.title),
      ),
    ),
    rows.map((row) =>
      html(
        "tr",
        {},
        columns.map((column) => html("td", { class: column.class }, column.cell(row))),
      ),
    ),
  );
}

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const compact = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

function formatCount(count) {
  if (count >= 1e13 || (count > 0 && count < 1e-3)) return count.toExponential(1);
  return count < 999.5 ? String(Number(count.toPrecision(3))) : grouped.format(count);
}

// At most seven characters.
function formatBrief(count) {
  return count >= 1e5 && count < 1e13 ? compact.format(count) : formatCount(count);
}

function formatShare(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share >= 0.9995 && share < 1 - 1e-9) return ">99.9%";
  return `${(100 * share).toFixed(1)}%`;
}

// A range is rough, so it is rounded outwards to few digits.
function formatRange([low, high]) {
  const percent = (share, round) => (share < 0.01 ? round(1000 * share) / 10 : round(100 * share));
  return `${percent(low, Math.floor)}–${percent(high, Math.ceil)}%`;
}

function plural(count, noun) {
  return `${formatCount(count)} ${noun}${formatCount(count) === "1" ? "" : "s"}`;
}

function shareCell(share) {
  return html(
    "span",
    { class: share ? "share" : "share faint", style: `--heat: ${heat(share, 1)}` },
    share ? formatShare(share) : "–",
  );
}

function clip(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

const ratio = (part, whole) => (whole > 0 && part > 0 ? Math.min(part / whole, 1) : 0);
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const greatest = (items, value) => items.reduce((most, item) => Math.max(most, value(item)), 0);
const descending = (items, value) =>
  Array.from(items, (item) => [value(item), item])
    .sort(([a], [b]) => b - a)
    .map(([, item]) => item);

// From 0 to 1. The root keeps what is merely warm apart from what is cold.
const heat = (value, most) => Math.sqrt(ratio(value, most));

// Returns what a map holds for a key, after storing `make()` if it held nothing.
function slot(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}
