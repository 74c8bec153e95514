// The list of functions. Only the rows in sight exist, so its length costs nothing.

const ROW_HEIGHT = 44; // pixels

const list = {
  found: [], // the functions that match the search, in order
  column: null, // the key of the one to sort by
  reversed: false,
  profile: null, // that it was last sorted for
};

// Shares that `self` has in each profile stand side by side.
function listColumns() {
  const { profile } = view;
  const shareColumn = (key, title, source, field, note) => ({
    key,
    title,
    note,
    value: (fn) => source[field][fn.id],
    cell: (fn) => shareCell(source.share(source[field][fn.id])),
  });
  return [
    {
      key: "name",
      title: "function",
      cell: (fn) =>
        html("span", { class: "place clipped" }, placeText(fn.file, fn.line).split("/").at(-1)),
    },
    ...program.profiles.map((each) =>
      shareColumn(each.label, "self", each, "self", program.profiles.length > 1 && each.label),
    ),
    shareColumn("inclusive", "inclusive", profile, "inclusive"),
    {
      key: "calls",
      title: "calls",
      value: (fn) => profile.calls[fn.id],
      cell: (fn) => html("span", { class: "number faint" }, formatBrief(profile.calls[fn.id])),
    },
  ];
}

// Every word must occur in the name, the symbol or the path.
function matchingFunctions() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  return program.functions.filter(
    (fn) =>
      fn.listed &&
      words.every((word) => {
        fn.searched ??= `${fn.name} ${fn.symbol} ${placeText(fn.file, fn.line)}`.toLowerCase();
        return fn.searched.includes(word);
      }),
  );
}

function sortList() {
  const columns = listColumns();
  const sorted = columns.find((column) => column.key === (list.column ?? view.profile.label));
  const { compare } = new Intl.Collator("en", { numeric: true });
  list.found = sorted.value
    ? descending(matchingFunctions(), sorted.value)
    : matchingFunctions().sort((a, b) => compare(a.brief, b.brief));
  if (list.reversed) list.found.reverse();
  list.profile = view.profile;

  const order = list.reversed === Boolean(sorted.value) ? "ascending" : "descending";
  replaceChildren(
    byId("columns"),
    columns.map((column) =>
      html(
        "button",
        {
          "data-key": column.key,
          "data-order": column === sorted ? order : null,
          onclick: () => {
            list.reversed = column === sorted && !list.reversed;
            list.column = column.key;
            restartList();
          },
        },
        html("span", {}, column.title),
        column.note && html("small", {}, column.note),
      ),
    ),
  );
  byId("list").style.setProperty("--figures", columns.length - 1);
  byId("found").textContent = plural(list.found.length, "function");
  byId("rows").style.height = `${list.found.length * ROW_HEIGHT}px`;
}

function drawRows() {
  const columns = listColumns();
  const first = Math.floor(byId("list").scrollTop / ROW_HEIGHT);
  const inSight = list.found.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 1);
  replaceChildren(
    byId("rows"),
    inSight.map((fn, i) =>
      html(
        "a",
        {
          class: "row",
          href: address({ fn }),
          title: `${fn.name}\n${placeText(fn.file, fn.line)}`,
          tabindex: -1,
          "aria-current": fn === view.fn,
          style: `top: ${(first + i) * ROW_HEIGHT}px; height: ${ROW_HEIGHT}px`,
        },
        html("span", { class: "name clipped" }, fn.brief),
        columns.map((column) => column.cell(fn)),
      ),
    ),
  );
}

function restartList() {
  sortList();
  byId("list").scrollTop = 0;
  drawRows();
}

// Brings the list up to date with the view, and its function into sight.
function updateList() {
  if (list.profile !== view.profile) sortList();
  const box = byId("list");
  const top = list.found.indexOf(view.fn) * ROW_HEIGHT;
  const room = box.clientHeight - byId("columns").offsetHeight - ROW_HEIGHT;
  if (top >= 0) box.scrollTop = Math.min(top, Math.max(box.scrollTop, top - room));
  drawRows();
}

function handleKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const searching = event.target === byId("search");
  let next;
  if (event.key === "/" && !searching) byId("search").select();
  else if (event.key === "Enter" && searching) [next] = list.found;
  else if (step && !byId("panel").contains(event.target))
    next = list.found[list.found.indexOf(view.fn) + step];
  else return;
  event.preventDefault();
  if (next) location.hash = address({ fn: next });
}

function startList() {
  byId("search").addEventListener("input", restartList);
  byId("list").addEventListener("scroll", drawRows);
  addEventListener("resize", drawRows);
  addEventListener("keydown", handleKey);
}
