// The overview: who did what to whom, when, and how the main actors are linked.

const TRIPLES_AT_FIRST = 10;
const MORE_TRIPLES = 30;
const PREDICATES_SHOWN = 14;
const BLAND = new Set(["be", "have", "do"]);

const total = (rows) => rows.reduce((sum, row) => sum + row.count, 0);
const percent = (part, whole) => `${(100 * part) / whole}%`;

// Each agent, predicate and patient, commonest first, with the rows that count towards it.
function triplesOf(rows, withUnnamed) {
  const found = new Map();
  const namesIn = (parties) =>
    new Set(parties.filter(({ named }) => named || withUnnamed).map(({ name }) => name));
  for (const row of rows) {
    if (!row.agents.length || !row.patients.length) continue;
    const { stem } = row.predicate;
    for (const agent of namesIn(row.agents)) {
      for (const patient of namesIn(row.patients)) {
        const triple = entry(found, `${agent}\n${stem}\n${patient}`, () => ({
          agent,
          stem,
          patient,
          count: 0,
          rows: [],
        }));
        triple.count += row.count;
        triple.rows.push(row);
      }
    }
  }
  // Among equals, those of the busiest parties come first.
  const busy = new Map();
  for (const { agent, patient, count } of found.values())
    [agent, patient].forEach((name) => increase(busy, name, count));
  for (const triple of found.values())
    triple.weight = busy.get(triple.agent) + busy.get(triple.patient);
  return [...found.values()].sort((a, b) => b.count - a.count || b.weight - a.weight);
}

function countsByPeriod(rows, periods) {
  const counts = new Map();
  for (const row of rows) increase(counts, periods?.of(dayOf(row)) ?? "", row.count);
  return counts;
}

function panel(id, title, caption, ...body) {
  const heading = element(
    "div",
    { className: "heading" },
    element("h2", {}, title),
    element("p", {}, caption),
  );
  return element("section", { id, className: "panel" }, heading, ...body);
}

const nothing = (text) => element("p", { className: "nothing" }, text);
const scope = (isWhole) => (totals && !isWhole ? " Counted in the sample only." : "");

function tripleRow({ agent, stem, patient, count, rows }, periods, linkTo) {
  const filters = { who: exactly(agent), event: exactly(stem), whom: exactly(patient) };
  const counts = countsByPeriod(rows, periods);
  const largest = Math.max(6, ...counts.values());
  const dots = periods?.keys.map((period, at) => {
    if (!counts.has(period)) return null;
    const size = `${6 + 12 * Math.sqrt(counts.get(period) / largest)}px`;
    const title = `${periodName(period)}: ${counted(counts.get(period), "event")}`;
    const style = { left: middleOf(periods, at), width: size, height: size };
    return element("a", {
      href: linkTo({ ...filters, ...periodFilter(period) }),
      title,
      tabIndex: -1,
      style,
    });
  });
  const parts = [
    element("span", { className: "arg0", title: agent }, agent),
    " ",
    span("v", stem),
    " ",
    element("span", { className: "arg1", title: patient }, patient),
    " ",
  ];
  const link = element(
    "a",
    { href: linkTo(filters) },
    span("triple", parts),
    span("count", number(count)),
  );
  return element("li", {}, link, dots && span("dots", dots));
}

function saveTriples(triples, periods) {
  const rows = triples.flatMap(({ agent, stem, patient, rows }) =>
    [...countsByPeriod(rows, periods)]
      .sort()
      .map(([period, count]) => [agent, stem, patient, period, count]),
  );
  saveCsv("triples.csv", ["agent", "event", "affected", periods?.unit ?? "date", "count"], rows);
}

function triplesPanel({ triples, withUnnamed, isWhole, linkTo }, periods) {
  const shown = Number(state.rows) || TRIPLES_AT_FIRST;
  const toggle = element("input", { type: "checkbox", id: "unnamed", checked: withUnnamed });
  toggle.onchange = () => (location.hash = address({ parties: toggle.checked ? "all" : "named" }));
  const more = element(
    "a",
    { id: "more", href: address({ rows: shown + MORE_TRIPLES }) },
    "Show more",
  );
  const pairs = new Set(triples.flatMap(({ rows }) => rows));
  const basis = `${counted(total([...pairs]), "event")} with both parties${withUnnamed ? "" : " named"}`;
  const when = periods ? `, by ${periods.unit}` : "";
  return panel(
    "triples",
    "Who did what to whom",
    triples.length ? `From ${basis}${when}.${scope(isWhole)}` : "",
    triples.length
      ? element(
          "ol",
          {},
          triples.slice(0, shown).map((triple) => tripleRow(triple, periods, linkTo)),
        )
      : nothing(
          `None of these events has both an agent and someone affected${withUnnamed ? "" : " by name"}.`,
        ),
    triples.length && periods && axis(periods, 4),
    element(
      "div",
      { className: "actions" },
      triples.length > shown && more,
      element("label", {}, toggle, " Include parties with no name, such as “police”"),
      triples.length && button("Save counts", () => saveTriples(triples, periods)),
    ),
  );
}

function timelinePanel(rows, periods, isWhole) {
  if (!periods)
    return panel("timeline", "Events over time", "", nothing("None of these events has a date."));
  const stacks = chosenFactualities().map((factuality) => {
    const own = rows.filter((row) => row.factuality === factuality);
    return { factuality, counts: countsByPeriod(own, periods) };
  });
  const counts = countsByPeriod(rows, periods);
  const tallest = Math.max(...periods.keys.map((period) => counts.get(period) ?? 0));
  const bars = periods.keys.map((period) => {
    if (!counts.has(period)) return span("");
    const title = `${periodName(period)}: ${counted(counts.get(period), "event")}`;
    const parts = stacks.map(
      ({ factuality, counts }) =>
        counts.has(period) &&
        element("i", {
          className: factuality,
          style: { height: percent(counts.get(period), tallest) },
        }),
    );
    const href = sentencesAddress(periodFilter(period));
    return element("a", { href, ariaLabel: title }, parts, span("tip", title));
  });
  const undated = counts.has("") ? ` ${number(counts.get(""))} with no date are left out.` : "";
  const whose = state.dates === "event" ? "event" : "article";
  return panel(
    "timeline",
    "Events over time",
    `By the ${periods.unit} of the ${whose}.${undated}${scope(isWhole)}`,
    element("div", { className: "scale" }, number(tallest)),
    element("div", { className: "bars" }, bars),
    axis(periods, innerWidth < 700 ? 4 : MOST_TICKS),
  );
}

function predicatesPanel(rows, isWhole) {
  const counts = new Map();
  for (const row of rows) increase(counts, row.predicate.stem, row.count);
  const telling = commonestFirst(counts).filter(
    ([stem]) => counts.size <= PREDICATES_SHOWN || !BLAND.has(stem),
  );
  const commonest = telling.slice(0, PREDICATES_SHOWN);
  const items = commonest.map(([stem, count]) => {
    const bar = element("i", { style: { width: percent(count, commonest[0][1]) } });
    const href = sentencesAddress({ event: exactly(stem) });
    return element(
      "li",
      {},
      element("a", { href }, span("", stem), span("", bar), span("count", number(count))),
    );
  });
  const aside = telling.length < counts.size ? ", after be, have and do" : "";
  const caption =
    commonest.length < counts.size ? `The commonest of ${number(counts.size)}${aside}.` : "";
  return panel("kinds", "Kinds of event", caption + scope(isWhole), element("ol", {}, items));
}

// Named parties, unless others are asked for or there is no pair of names.
function chooseTriples(found) {
  const named = state.parties === "all" ? [] : triplesOf(found.triples ?? found.events, false);
  const withUnnamed = state.parties === "all" || (!state.parties && !named.length);
  return {
    triples: withUnnamed ? triplesOf(found.events, true) : named,
    withUnnamed,
    isWhole: !withUnnamed && Boolean(found.triples),
    linkTo: (filters) => sentencesAddress({ parties: withUnnamed ? "all" : "named", ...filters }),
  };
}

// A way to the events that the overview leaves out by default.
function leftOut(chosen) {
  const others = either(factualities.filter((one) => !chosen.includes(one)));
  const href = address({ factuality: factualities.join(",") });
  return [" · ", element("a", { href }, `Also count ${others} events`)];
}

function showOverview(found) {
  const rows = found.timeline ?? found.events;
  const isWhole = Boolean(found.timeline);
  const chosen = chosenFactualities();
  const kinds =
    chosen.length < factualities.length
      ? `${either(chosen.filter((one) => one !== "unknown"))} `
      : "";
  const articles = new Set(found.sentences.map(({ document }) => document)).size;
  const extent = `${counted(found.sentences.length, "sentence")} from ${counted(articles, "article")}`;
  byId("summary").replaceChildren(
    element("strong", {}, counted(total(rows), `${kinds}event`.trim())),
    totals ? (isWhole ? " in all. The sample has " : " in the sample, in ") : " in ",
    element("a", { href: sentencesAddress({}) }, extent),
    ...(state.factuality ? [] : leftOut(chosen)),
  );
  if (!rows.length && !found.triples?.length) {
    const everything = address({ view: "sentences" });
    const link = element("a", { href: everything }, "Look in the sentences");
    byId("shown").replaceChildren(
      element("p", { className: "nothing" }, "No events match. ", link, "."),
    );
    return;
  }
  const counts = chooseTriples(found);
  const periods = periodsOf(counts.isWhole && !isWhole ? [...rows, ...found.triples] : rows);
  const actors = panel(
    "actors",
    "Main actors",
    `An arrow runs from the agent to the one affected.${scope(counts.isWhole)}`,
  );
  const panels = [
    triplesPanel(counts, periods),
    timelinePanel(rows, periods, isWhole),
    actors,
    predicatesPanel(rows, isWhole),
  ];
  byId("shown").replaceChildren(element("div", { className: "overview" }, panels));
  const width = actors.firstChild.clientWidth;
  actors.append(
    network(counts.triples, width, counts.linkTo) ?? nothing("No two parties are linked here."),
  );
}
