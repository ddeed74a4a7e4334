// Building the page's elements and phrases.

const byId = (id) => document.getElementById(id);
const present = (children) => children.flat().filter(Boolean);

// Strings among the children become text nodes, so a document's markup is never parsed.
function element(tag, { style, ...properties }, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.style, style);
  made.append(...present(children));
  return made;
}

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...present(children));
  return made;
}

const span = (className, ...children) => element("span", { className }, ...children);
const button = (label, onclick) => element("button", { type: "button", onclick }, label);

const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const either = (words) => new Intl.ListFormat("en", { type: "disjunction" }).format(words);

// For matching: lower case, no accents, and plain spaces and apostrophes.
const fold = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();

// The entry of `key`, which `make` gives the first time.
function entry(map, key, make) {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make(key)));
  return value;
}

function memoized(compute) {
  const results = new Map();
  return (key) => entry(results, key, compute);
}

const increase = (counts, key, by = 1) => counts.set(key, (counts.get(key) ?? 0) + by);
const commonestFirst = (counts) => [...counts].sort((a, b) => b[1] - a[1]);
