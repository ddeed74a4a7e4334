// The filter form, and the row that lists the filters in force.

const form = byId("filters");
const MOST_SUGGESTIONS = 300;
const FILTER_NAMES = {
  event: "did",
  whom: "to whom",
  speaker: "according to",
  role: "has",
  dates: "dates of the",
};

const factualityWord = (factuality) => (factuality === "unknown" ? "not negated" : factuality);

function checkbox(name, value, label, className = "") {
  const input = element("input", { type: "checkbox", name, value });
  return element("label", { className: `chip ${className}` }, input, label);
}

function offerChoices() {
  const [names, stems, speakers, roles] = [new Map(), new Map(), new Map(), new Map()];
  for (const event of events) {
    increase(stems, event.predicate.stem);
    increase(speakers, event.speaker || AUTHOR);
  }
  for (const { role, parties } of allArguments) {
    increase(roles, role.word);
    for (const { name, named } of parties) if (named) increase(names, name);
  }
  for (const [id, counts] of Object.entries({ names, predicates: stems, speakers })) {
    const commonest = commonestFirst(counts).slice(0, MOST_SUGGESTIONS);
    byId(id).append(...commonest.map(([value]) => element("option", { value })));
  }
  byId("roles").append(...commonestFirst(roles).map(([word]) => checkbox("role", word, word)));
  byId("factualities").append(
    ...factualities.map((one) => checkbox("factuality", one, factualityWord(one), one)),
  );
  const days = Object.values(data.documents)
    .map(({ date }) => date)
    .filter(isDay)
    .sort();
  form.elements.from.placeholder = days[0] ?? "from";
  form.elements.to.placeholder = days.at(-1) ?? "to";
  form.elements.speaker.parentElement.hidden = speakers.size < 2 && speakers.has(AUTHOR);
  form.elements.dates.hidden = !events.some((event) => event.eventDay);
}

// The new value of the filter that `control` belongs to.
function valueOf(control) {
  if (control.type !== "checkbox") return control.value;
  const ticked = new FormData(form).getAll(control.name).join(",");
  return ticked || (control.name === "factuality" ? factualities.join(",") : "");
}

function showFilters({ verbs, words }) {
  for (const control of form.elements) {
    if (control.type === "checkbox") {
      const chosen = control.name === "role" ? listed(state.role) : chosenFactualities();
      control.checked = chosen.includes(control.value);
    } else if (control.name && control.value !== state[control.name]) {
      control.value = state[control.name];
    }
  }
  for (const key of ["from", "to"]) {
    form.elements[key].ariaInvalid = String(Boolean(state[key]) && !dateBound(state[key]));
  }
  const search = present([
    verbs.length && `events: ${either(verbs.map(({ label }) => label))}`,
    words.length && `words: ${words.map(({ text }) => text).join(", ")}`,
  ]);
  const describe = (key) => {
    if (key === "search") return search.join(" · ") || state.search;
    if (key === "factuality") return either(listed(state[key]).map(factualityWord));
    if (key === "from" || key === "to")
      return `${key} ${dateBound(state[key]) || "? (write it as 2024-03-04)"}`;
    const value =
      key === "role" ? listed(state.role).join(", ") : state[key].replace(/^"(.*)"$/, "$1");
    return `${FILTER_NAMES[key] ?? key}: ${value}${key === "confidence" && Number(value) ? "% or more" : ""}`;
  };
  const active = FILTERS.filter((key) => state[key]);
  const remover = (key) => {
    const properties = {
      className: "pill",
      href: address({ [key]: "" }),
      title: "Remove this filter",
    };
    return element("a", properties, span("", describe(key)));
  };
  const cleared = Object.fromEntries([...FILTERS, "parties"].map((key) => [key, ""]));
  byId("active").replaceChildren(
    ...present([
      active.map(remover),
      active.length && element("a", { href: address(cleared) }, "Clear all"),
    ]),
  );
}
