"use strict";

const PAGE_SIZE = 50;

const byId = (id) => document.getElementById(id);
const sentences = JSON.parse(byId("sentences").textContent);
const view = { matches: [], first: 0 };

// Strings among the children become text nodes, so a document's markup is never parsed.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child));
  return made;
}

const baseRole = (role) => role.replace(/^[CR]-/, "");
const number = (count) => count.toLocaleString("en");

function markedText(sentence, verb) {
  const words = (start, end) => sentence.words.slice(start, end).join("");
  const parts = [];
  let covered = 0;
  for (const [role, start, end, family, gloss, confidence] of verb?.marks ?? []) {
    const label = element("b", {}, role === "V" ? verb.roleset : role);
    const title = confidence === null ? "" : `confidence ${confidence.toFixed(2)}`;
    const caption = element("small", {}, label, gloss && element("i", {}, gloss));
    const text = words(start, end);
    parts.push(words(covered, start), text.startsWith(" ") && " ");
    parts.push(element("mark", { className: family, title }, text.trimStart(), caption));
    covered = end;
  }
  return element("p", { className: "text" }, ...parts, words(covered));
}

// The usual proof layout: words on top, and each step under the words that it spans.
function derivation(sentence, verb) {
  const grid = element("div", { className: "derivation", tabIndex: 0 });
  const place = (cell, { row, start, end }) => {
    cell.style.gridArea = `${row} / ${start + 1} / auto / ${end + 1}`;
    grid.append(cell);
  };
  const waiting = [];
  let word = 0;
  for (const [category, arity, sign] of sentence.steps) {
    if (!arity) {
      waiting.push({ row: 1, start: word, end: word + 1 });
      place(element("div", {}, sentence.words[word++].trim()), waiting.at(-1));
    }
    const children = waiting.splice(-(arity || 1));
    const row = 1 + Math.max(...children.map((child) => child.row));
    const node = { row, start: children[0].start, end: children.at(-1).end };
    const mark = verb?.marks.find(([, start, end]) => start === node.start && end === node.end);
    const className = mark ? `step marked ${mark[3]}` : "step";
    place(element("div", { className }, category, sign && element("sup", {}, sign)), node);
    waiting.push(node);
  }
  return grid;
}

function article({ sentence, verb }, index) {
  const notes = element("span", { className: "notes" });
  const details = element("details", {}, element("summary", {}, "CCG derivation"));
  const choices = sentence.verbs.map((choice) => {
    const input = element("input", { type: "radio", name: `verb-${index}` });
    input.checked = choice === verb;
    input.addEventListener("change", () => {
      verb = choice;
      draw();
    });
    return element("label", {}, input, sentence.words[choice.token].trim());
  });
  const picker = element("div", { className: "verbs", role: "radiogroup" }, ...choices, notes);
  picker.ariaLabel = "Verb whose roles are marked";
  const card = element("article", { tabIndex: -1 }, element("p"), verb && picker);
  card.append(sentence.steps ? details : "");

  function draw() {
    card.firstChild.replaceWith(markedText(sentence, verb));
    notes.textContent = verb?.notes ?? "";
    drawDerivation();
  }
  function drawDerivation() {
    details.querySelector(".derivation")?.remove();
    if (details.open) details.append(derivation(sentence, verb));
  }
  details.addEventListener("toggle", drawDerivation);
  draw();
  return card;
}

function showPage(first) {
  const total = view.matches.length;
  const page = view.matches.slice(first, first + PAGE_SIZE);
  const parts = page.flatMap((match, index) => {
    const { caption } = match.sentence;
    const heading = caption === page[index - 1]?.sentence.caption ? [] : [element("h2", {}, caption)];
    return [...heading, article(match, index)];
  });
  view.first = first;
  byId("shown").replaceChildren(...parts);
  byId("count").textContent = total
    ? `Sentences ${number(first + 1)}–${number(first + page.length)} of ${number(total)}`
    : "No sentences match";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE_SIZE >= total;
  scrollTo(0, 0);
}

function filter() {
  const query = byId("verb").value.trim().toLowerCase();
  const role = byId("role").value;
  view.matches = sentences.flatMap((sentence) => {
    const names = (verb) => [verb.lemma, verb.roleset, sentence.words[verb.token].trim()];
    const verb = sentence.verbs.find(
      (verb) =>
        (!query || names(verb).some((name) => name.toLowerCase() === query)) &&
        (!role || verb.marks.some(([found]) => baseRole(found) === role)),
    );
    return verb || !(query || role) ? [{ sentence, verb }] : [];
  });
  showPage(0);
}

function offerChoices() {
  const counts = new Map();
  const roles = new Set();
  for (const verb of sentences.flatMap((sentence) => sentence.verbs)) {
    counts.set(verb.lemma, (counts.get(verb.lemma) ?? 0) + 1);
    for (const [role] of verb.marks) if (role !== "V") roles.add(baseRole(role));
  }
  for (const [lemma, count] of [...counts].sort((a, b) => b[1] - a[1])) {
    byId("lemmas").append(new Option(`${number(count)} ×`, lemma));
  }
  for (const role of [...roles].sort()) byId("role").append(new Option(role));
}

function move(step) {
  const cards = () => [...document.querySelectorAll("article")];
  const current = cards().indexOf(document.activeElement.closest("article"));
  let next = current < 0 ? 0 : current + step;
  if (next < 0 || next >= cards().length) {
    if (byId(step > 0 ? "next" : "previous").disabled) return;
    showPage(view.first + step * PAGE_SIZE);
    next = step > 0 ? 0 : PAGE_SIZE - 1;
  }
  const card = cards()[next];
  (card.querySelector(":checked") ?? card).focus();
  card.scrollIntoView({ block: "nearest" });
}

const KEYS = {
  "/": () => byId("verb").select(),
  j: () => move(1),
  k: () => move(-1),
  d: () => document.activeElement.closest("article")?.querySelector("summary")?.click(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const typing = event.target.matches("#verb, #role");
  const action = typing ? event.key === "Enter" && event.target.id === "verb" && KEYS.j : KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});
byId("verb").addEventListener("input", filter);
byId("role").addEventListener("change", filter);
byId("previous").addEventListener("click", () => showPage(view.first - PAGE_SIZE));
byId("next").addEventListener("click", () => showPage(view.first + PAGE_SIZE));
offerChoices();
filter();
