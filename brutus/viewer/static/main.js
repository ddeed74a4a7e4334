// Drawing the state, and the controls and keys that change it.

const TYPING_PAUSE = 150; // milliseconds

let found;
let drawn; // the address that the page shows
let typing = { control: null, timer: 0 };

function draw() {
  drawn = location.hash;
  readState();
  found = select();
  const isList = state.view === "sentences";
  showFilters(found);
  Object.assign(byId("to-overview"), {
    href: address({ view: "" }),
    ariaCurrent: isList ? null : "page",
  });
  Object.assign(byId("to-sentences"), {
    href: address({ view: "sentences" }),
    ariaCurrent: isList ? "page" : null,
  });
  (isList ? showSentences : showOverview)(found);
  byId("pager").hidden = !isList || pager.pages === 1;
  byId("close-filters").textContent = `Show ${byId("summary").firstChild.textContent}`;
  byId("save").title = `Save the ${counted(found.events.length, "event")} that pass the filters`;
}

// Draws after a link or Back. Only another view or page starts at the top.
function follow() {
  if (location.hash === drawn) return;
  const before = `${state.view} ${state.page}`;
  const { id } = document.activeElement;
  typing.control = null;
  draw();
  if (before !== `${state.view} ${state.page}`) scrollTo(0, 0);
  if (id) byId(id)?.focus({ preventScroll: true });
}

function go(changes) {
  location.hash = address(changes);
  follow();
}

// A run of keystrokes in one box is one step of the history.
function applyFilter(control) {
  clearTimeout(typing.timer);
  const value = valueOf(control);
  if (value === state[control.name] && control.type !== "checkbox") return;
  const sameRun = typing.control === control && control.type !== "checkbox";
  history[sameRun ? "replaceState" : "pushState"](
    null,
    "",
    address({ [control.name]: value, rows: "" }),
  );
  typing.control = control;
  draw();
  if (getComputedStyle(form).position === "sticky") scrollTo(0, 0);
}

function turnTo(page) {
  if (page >= 1 && page <= pager.pages && page !== pager.page) go({ page });
}

const cards = () => [...document.querySelectorAll("article")];

function isInView(card) {
  const { top, bottom } = card.getBoundingClientRect();
  const covered = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  return bottom > covered + 20 && top < innerHeight;
}

// The sentence with the focus, unless the reader has scrolled away from it.
function focusedCard() {
  const card = document.activeElement.closest("article");
  return card && isInView(card) ? card : null;
}

function focusCard(card) {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
  return card;
}

const currentCard = () => focusedCard() ?? focusCard(cards().find(isInView));

function move(step) {
  if (state.view !== "sentences") go({ view: "sentences" });
  const card = focusedCard();
  if (!card) return currentCard();
  const next = cards()[cards().indexOf(card) + step];
  const { page } = pager;
  if (!next) turnTo(page + step);
  focusCard(next ?? (pager.page === page ? card : cards().at(step > 0 ? 0 : -1)));
}

function pickEvent(step) {
  const choices = [...(currentCard()?.querySelectorAll("[type=radio]") ?? [])];
  const choice = choices.at((choices.findIndex(({ checked }) => checked) + step) % choices.length);
  choice?.focus();
  choice?.click();
}

const KEYS = {
  "/": () => byId("search").select(),
  "?": () => byId("help").showModal(),
  o: () => go({ view: "" }),
  j: () => move(1),
  k: () => move(-1),
  i: () => currentCard()?.querySelector(".explain")?.click(),
  d: () => currentCard()?.querySelector(".derive")?.click(),
  ArrowLeft: () => pickEvent(-1),
  ArrowRight: () => pickEvent(1),
};

function submitSearch() {
  applyFilter(byId("search"));
  go({ view: "sentences" });
  focusCard(cards()[0]);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    event.isComposing ||
    target.closest("dialog[open]")
  )
    return;
  let action = KEYS[key];
  if (target.matches("input:not([type=checkbox], [type=radio])")) {
    action = key === "Enter" && target.id === "search" && submitSearch;
  } else if (key.startsWith("Arrow") && (target.matches("select") || state.view !== "sentences")) {
    action = null;
  }
  if (!action) return;
  event.preventDefault();
  action();
});

document.addEventListener("input", ({ target }) => {
  if (target.form !== form) return;
  clearTimeout(typing.timer);
  if (target.matches("select, [type=checkbox]")) applyFilter(target);
  else typing.timer = setTimeout(() => applyFilter(target), TYPING_PAUSE);
});
// Leaving a box applies it at once, or the next drawing would put its old value back.
document.addEventListener("focusout", ({ target }) => {
  if (target.form === form && target.matches("input:not([type=checkbox])")) applyFilter(target);
});

function showNotices() {
  const lacking = present([
    factualities.includes("unknown") && "factuality",
    data.guessedNames && "names",
  ]);
  const notices = present([
    totals &&
      `This page shows a sample of ${number(sentences.length)} of the ${number(totals.sentences)} sentences. ` +
        "The overview counts all of them, except where it says otherwise.",
    lacking.length &&
      `Records here were labelled without ${either(lacking)}, so proper nouns stand in for names, ` +
        "and an event counts unless it is negated.",
  ]);
  byId("notices").append(...notices.map((notice) => element("p", {}, notice)));
}

form.onsubmit = (event) => event.preventDefault();
byId("toggle-filters").onclick = ({ target }) =>
  (target.ariaExpanded = String(form.classList.toggle("open")));
byId("close-filters").onclick = () => {
  byId("toggle-filters").click();
  byId("toggle-filters").focus();
};
byId("save").onclick = () => saveEvents(found.events);
byId("open-help").onclick = KEYS["?"];
byId("first").onclick = () => turnTo(1);
byId("previous").onclick = () => turnTo(pager.page - 1);
byId("next").onclick = () => turnTo(pager.page + 1);
byId("last").onclick = () => turnTo(pager.pages);
byId("page").onchange = ({ target }) =>
  turnTo(Math.min(pager.pages, Math.max(1, Math.floor(target.value))));
addEventListener("hashchange", follow);
addEventListener("pageshow", () => showFilters(found));
showNotices();
offerChoices();
draw();
