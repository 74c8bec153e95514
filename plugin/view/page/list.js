// The list of functions. Only the rows in sight exist, so its length costs nothing.

const ROW_HEIGHT = 44; // pixels
const STEP_PAUSE = 1000; // ms; Back passes over the functions that were left sooner

const list = {
  found: [], // the functions that match the search, in order
  column: null, // the key of the one to sort by
  reversed: false,
  profile: null, // that it was last sorted for
  chosen: null, // the function that was last brought into sight
  isSearchNew: false, // no key has yet moved through what it found
  stepped: -Infinity, // when a key last moved through it
};

// A figure that was not wholly counted is marked, and one that is not known is not given as 0.
function figureCell(profile, fn, cell) {
  if (profile.lacks(fn)) return html("span", { class: "word", title: MARKS.stale }, "?");
  const basis = profile.basisOf(fn);
  if (basis && profile.calls[fn.id]) {
    cell.prepend("~");
    cell.title = MARKS[basis];
  }
  return cell;
}

function selfCell(profile, fn) {
  return profile.marks[fn.id].includes("inlined")
    ? html("span", { class: "word", title: MARKS.inlined }, "inlined")
    : figureCell(profile, fn, shareCell(profile.share(profile.self[fn.id])));
}

// Shares that `self` has in each profile stand side by side.
function listColumns() {
  const { profile } = view;
  return [
    {
      key: "name",
      title: "function",
      cell: (fn) =>
        html(
          "span",
          { class: "place clipped" },
          program.profiles.at(-1).isStale(fn) && html("b", { title: MARKS.stale }, "stale "),
          baseName(placeText(fn.file, fn.line)),
        ),
    },
    ...program.profiles.map((each) => ({
      key: each.label,
      title: "self",
      note: program.profiles.length > 1 && each.label,
      value: (fn) => each.self[fn.id],
      cell: (fn) => selfCell(each, fn),
    })),
    {
      key: "inclusive",
      title: "inclusive",
      value: (fn) => profile.inclusive[fn.id],
      cell: (fn) => figureCell(profile, fn, shareCell(profile.share(profile.inclusive[fn.id]))),
    },
    {
      key: "calls",
      title: "calls",
      value: (fn) => profile.calls[fn.id],
      cell: (fn) =>
        figureCell(
          profile,
          fn,
          html("span", { class: "number faint" }, formatBrief(profile.calls[fn.id])),
        ),
    },
  ];
}

// Every word must occur in the name, the symbol or the path.
function matchingFunctions(search) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return program.functions.filter(
    (fn) =>
      fn.listed &&
      words.every((word) => {
        fn.searched ??= [fn.name, fn.brief, fn.symbol, placeText(fn.file, fn.line)]
          .join(" ")
          .toLowerCase();
        return fn.searched.includes(word);
      }),
  );
}

// Higher for a whole name than for its end, in its own case than in another, and for a part of the
// name than of the parameters or the path.
function exactness(fn, search) {
  const lower = (text) => text.toLowerCase();
  return [
    lower(fn.label).includes(lower(search)),
    hasName(fn, search, lower),
    hasName(fn, search),
    fn.label === search,
  ].lastIndexOf(true);
}

function sortList() {
  const columns = listColumns();
  const sorted = columns.find(({ key }) => key === list.column) ?? columns[1 + view.profile.index];
  const { compare } = new Intl.Collator("en", { numeric: true });
  const search = byId("search").value.trim();
  list.found = sorted.value
    ? descending(matchingFunctions(search), sorted.value)
    : matchingFunctions(search).sort((a, b) => compare(a.brief, b.brief));
  if (list.reversed) list.found.reverse();
  if (search) list.found = descending(list.found, (fn) => exactness(fn, search));
  list.profile = view.profile;

  const order = list.reversed === Boolean(sorted.value) ? "ascending" : "descending";
  const sortBy = (column) => () => {
    list.reversed = column === sorted && !list.reversed;
    list.column = column.key;
    keepingFocus(restartList);
  };
  replaceChildren(
    byId("columns"),
    columns.map((column) =>
      html(
        "button",
        {
          id: `sort-${column.key}`,
          title: meaningOf(column.title),
          "data-key": column.key,
          "data-order": column === sorted ? order : null,
          onclick: sortBy(column),
        },
        html("span", {}, column.title),
        column.note && html("small", {}, column.note),
      ),
    ),
  );
  byId("list").parentElement.style.setProperty("--figures", columns.length - 1);
  byId("found").textContent = plural(list.found.length, "function");
  byId("rows").style.height = `${list.found.length * ROW_HEIGHT}px`;
}

// A tab that would not show the function gives way to its source.
function rowAddress(fn) {
  if (!showsFunction(view.tab)) return address({ fn, tab: "source" });
  return address({ fn, at: view.tab.ofProgram ? view.at : null });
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
          id: `row-${fn.id}`,
          class: "row",
          role: "option",
          href: rowAddress(fn),
          title: `${fn.name}\n${placeText(fn.file, fn.line)}`,
          tabindex: -1,
          "aria-selected": fn === view.fn,
          style: `top: ${(first + i) * ROW_HEIGHT}px; height: ${ROW_HEIGHT}px`,
        },
        html("span", { class: "name" }, nameSpans(fn)),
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

function listPlace() {
  const { column, reversed } = list;
  return { search: byId("search").value, column, reversed, top: byId("list").scrollTop };
}

// Brings the list up to date with the view: to an earlier listPlace, or with its function in sight.
function updateList(place) {
  const box = byId("list");
  if (place) {
    byId("search").value = place.search;
    Object.assign(list, { column: place.column, reversed: place.reversed });
  }
  const isSorted = !place && list.profile === view.profile;
  if (!isSorted) sortList();
  const top = list.found.indexOf(view.fn) * ROW_HEIGHT;
  const room = box.clientHeight - ROW_HEIGHT;
  if (place) box.scrollTop = place.top;
  else if (top >= 0 && list.chosen !== view.fn)
    box.scrollTop = Math.min(top, Math.max(box.scrollTop, top - room));
  list.chosen = view.fn;
  box.setAttribute("aria-activedescendant", `row-${view.fn.id}`);
  drawRows();
}

// The place in the list that a key leads to. In the search box, Home and End are for the text.
function keyTarget(key, isSearching) {
  const here = list.found.indexOf(view.fn);
  const page = Math.max(Math.floor(byId("list").clientHeight / ROW_HEIGHT) - 1, 1);
  return {
    ArrowDown: here + 1,
    ArrowUp: here - 1,
    PageDown: here + page,
    PageUp: here - page,
    ...(isSearching
      ? { Enter: list.isSearchNew ? 0 : here }
      : { Home: 0, End: Infinity, Enter: here }),
    ...(isSearching && list.isSearchNew && { ArrowDown: Number(here === 0) }),
  }[key];
}

// Enter moves on to the panel.
function stepThroughList(event) {
  const target = keyTarget(event.key, event.target === byId("search"));
  if (target === undefined || hasModifier(event)) return;
  event.preventDefault();
  const fn = list.found[Math.max(Math.min(target, list.found.length - 1), 0)];
  if (!fn) return;
  Object.assign(list, { chosen: null, isSearchNew: false });
  if (fn !== view.fn || !showsFunction(view.tab))
    go(rowAddress(fn), { replaces: event.timeStamp - list.stepped < STEP_PAUSE });
  else updateList();
  list.stepped = event.key === "Enter" ? -Infinity : event.timeStamp;
  if (event.key === "Enter") scrollingPart().focus();
}

function startList() {
  const search = () => {
    list.isSearchNew = true;
    restartList();
  };
  fill(byId("search"), { oninput: search, onkeydown: stepThroughList }, []);
  // Rows come and go, so the list holds the focus for them.
  const holdFocus = () => byId("list").focus({ preventScroll: true });
  fill(byId("list"), { onscroll: drawRows, onkeydown: stepThroughList, onfocusin: holdFocus }, []);
  addEventListener("resize", drawRows);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === byId("search") || event.ctrlKey || event.metaKey)
      return;
    event.preventDefault();
    byId("search").focus();
    byId("search").select();
  });
}
