// Keeps the reader's place: what is searched, scrolled, opened and zoomed. It goes with each entry
// of the browser's history, so Back, Forward and a reload all find it again.
//
// A tab keeps plain data in `view.kept`, and reads it when it renders. If that data lives in the
// document, the tab sets `view.note` to a function that copies it there.

const SAVE_EVERY = 100; // ms; browsers refuse to rewrite history much more often

const visits = new Map(); // by visitKey, the {at, kept} that a tab was left with
const saving = { timer: null, isDue: false };

const visitKey = (tab) => `${tab.id} ${tab.ofProgram ? "" : view.fn.id}`;
const lastVisit = (tab) => visits.get(visitKey(tab));

function notePlace() {
  if (!view.kept) return;
  view.note?.();
  view.kept.scroll = [scrollingText().scrollLeft, scrollingText().scrollTop];
  visits.set(visitKey(view.tab), { at: view.at, kept: view.kept });
}

function savePlace() {
  notePlace();
  history.replaceState({ kept: view.kept, list: listPlace(), settings }, "");
}

// Saves at once, and then no more often than is allowed.
function placeChanged() {
  saving.isDue = true;
  if (saving.timer) return;
  saving.isDue = false;
  savePlace();
  saving.timer = setTimeout(() => {
    saving.timer = null;
    if (saving.isDue) placeChanged();
  }, SAVE_EVERY);
}

// With `resumes`, the tab is as it was left. With `replaces`, Back passes over the present view.
function go(hash, { resumes, replaces } = {}) {
  const isSame = replaces || hash === location.hash;
  if (isSame) notePlace();
  else savePlace();
  history[isSame ? "replaceState" : "pushState"](null, "", hash);
  show({ resumes });
  placeChanged();
}

function followLink(event) {
  const target = event.target.closest("a[href]");
  if (!target || event.defaultPrevented || hasModifier(event) || event.shiftKey) return;
  event.preventDefault();
  go(target.getAttribute("href"), { resumes: target.hasAttribute("data-resumes") });
}

function startHistory() {
  const showEntry = () => {
    notePlace();
    Object.assign(settings, history.state?.settings);
    show(history.state ?? {});
  };
  history.scrollRestoration = "manual";
  showEntry();
  addEventListener("popstate", showEntry);
  addEventListener("click", followLink);
  for (const type of ["scroll", "input", "click", "toggle"])
    addEventListener(type, () => setTimeout(placeChanged), { capture: true });
  addEventListener("beforeunload", savePlace);
}
