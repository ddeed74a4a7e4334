// The list of sentences, a page at a time, under the headings of their articles.

const PAGE_SIZE = 50;
const STATUS_NOTES = {
  fragments: "Parsed in pieces, so roles may be missing",
  foreign: "Not English, so not labelled",
};
const PREDICATE = { code: "V", family: "v" };

const isDoubtful = (argument) => argument.percent < data.doubtful * 100;
const marksOf = (event) =>
  event
    ? [...event.arguments, { role: PREDICATE, start: event.token, end: event.token + 1 }].sort(
        (a, b) => a.start - b.start,
      )
    : [];

// Whether the event happened, and who says so.
function badges(event, words, brief = false) {
  const word = (token) => `“${words[token].trim()}”`;
  const { factuality, cue, modal, parent, speaker } = event;
  const qualified = factuality !== "asserted" && factuality !== "unknown";
  // With no factuality from the model, the sentence's form is the best guide.
  const form =
    factuality === "unknown" && (modal ? `“${modal}”` : parent >= 0 && `under ${word(parent)}`);
  return present([
    qualified &&
      element(
        "span",
        { className: `badge ${factuality}`, title: cue < 0 ? "" : word(cue) },
        factuality,
      ),
    form && span("aside", form),
    speaker &&
      element(
        "span",
        { className: "aside", title: speaker },
        brief ? "quoted" : `according to ${speaker}`,
      ),
  ]);
}

function roleLabel(argument, text) {
  const names = namesOf(argument);
  const said = text.replaceAll("\xa0", " ");
  return [
    element("b", {}, argument.role.word),
    argument.role.gloss && span("aside", argument.role.gloss),
    names.some((name) => !said.includes(name)) && span("aside name", `= ${names.join(", ")}`),
    isDoubtful(argument) && span("badge doubt", `${argument.percent}% sure`),
  ];
}

// The sentence with one event's roles marked. Its other predicates can be clicked.
function markedText(sentence, event, { words, matching, choose, explain }) {
  const eventAt = new Map(sentence.events.map((one) => [one.token, one]));
  const plain = (start, end) =>
    words.slice(start, end).flatMap((word, at) => {
      const other = eventAt.get(start + at);
      const space = word.startsWith(" ") && (at > 0 || "") && " ";
      if (!other || other === event) return [space, word.trimStart()];
      const className = matching.has(other) ? "predicate match" : "predicate";
      const onclick = (click) => (click.stopPropagation(), choose(other));
      return [space, element("span", { className, onclick }, word.trimStart())];
    });
  const gap = (at) => words[at]?.startsWith(" ") && " ";
  const parts = [];
  let covered = 0;
  for (const mark of marksOf(event)) {
    const { role, start, end } = mark;
    const label =
      role === PREDICATE ? badges(event, words) : roleLabel(mark, spanText(words, mark));
    const className = `${role.family} ${isDoubtful(mark) ? "doubtful" : ""}`;
    const caption = label.length && element("small", {}, label);
    parts.push(covered < start && gap(covered), ...plain(covered, start), gap(start));
    parts.push(element("mark", { className, onclick: explain }, plain(start, end), caption));
    covered = end;
  }
  const text = element(
    "p",
    { className: "text" },
    parts,
    gap(covered),
    plain(covered, words.length),
  );
  text.normalize();
  return text;
}

function detailsTable(event, words) {
  const row = (...cells) =>
    element(
      "tr",
      {},
      cells.map((cell) => element("td", {}, cell)),
    );
  const because = event.cue >= 0 && `because of “${words[event.cue].trim()}”`;
  const notes = present([
    event.predicate.roleset,
    event.gloss,
    event.kind,
    event.factuality !== "unknown" && present([event.factuality, because]).join(" "),
    event.speaker && `according to ${event.speaker}`,
    event.eventDay && `dated ${periodName(event.eventDay)}`,
  ]);
  const rows = event.arguments.map((argument) => {
    const { role } = argument;
    const label = span(`role ${role.family}`, role.word, " ", span("aside", role.code));
    return row(
      label,
      spanText(words, argument),
      namesOf(argument).join(", "),
      `${argument.percent}%`,
    );
  });
  const titles = ["Role", "Words", "Name", "Confidence"].map((title) => element("th", {}, title));
  const caption = element("caption", {}, notes.join(" · "));
  return element(
    "table",
    { className: "details" },
    caption,
    rows.length && element("tr", {}, titles),
    rows,
  );
}

// The event to open a sentence on: one that has the searched words in a role, and the fullest.
function bestEvent(candidates, words, patterns) {
  const score = (event) => {
    const lengths = event.arguments
      .filter((one) =>
        patterns.some((pattern) => pattern.test(fold(`${spanText(words, one)} ${namesOf(one)}`))),
      )
      .map(({ start, end }) => end - start);
    const numbered = event.arguments.filter(({ role }) => isNumbered(role)).length;
    const parties = Boolean(event.agents.length) + Boolean(event.patients.length);
    return (
      100 / Math.min(...lengths) +
      2 * Math.min(numbered, 2) +
      parties +
      Math.min(event.arguments.length, 1)
    );
  };
  return candidates.reduce(
    (best, event) => (score(event) > score(best) ? event : best),
    candidates[0],
  );
}

function sentenceCard(sentence, index, { matching, patterns }) {
  const words = wordsOf(sentence);
  const matches = sentence.events.filter((event) => matching.has(event));
  let event = bestEvent(matches.length ? matches : sentence.events, words, patterns);
  const choices = sentence.events.map((choice) => {
    const input = element("input", {
      type: "radio",
      name: `event-${index}`,
      onchange: () => choose(choice),
    });
    const className = matching.has(choice) ? "chip match" : "chip";
    return element(
      "label",
      { className },
      input,
      [words[choice.token].trim(), ...choice.predicate.stem.split(" ").slice(1)].join(" "),
      badges(choice, words, true),
    );
  });
  const explain = () => {
    detailsButton.ariaExpanded = String(detailsButton.ariaExpanded !== "true");
    choose(event);
  };
  const detailsButton = Object.assign(button("Details", explain), {
    className: "explain",
    ariaExpanded: "false",
  });
  const deriveButton = Object.assign(
    button("Derivation", () => openDerivation(sentence, marksOf(event))),
    { className: "derive" },
  );
  const picker = element(
    "span",
    { role: "radiogroup", ariaLabel: "The event whose roles are marked" },
    choices,
  );
  const status = STATUS_NOTES[sentence.status];
  const tools = span(
    "tools",
    status && span("status", status),
    event && detailsButton,
    sentence.steps && deriveButton,
  );
  const card = element(
    "article",
    { tabIndex: -1 },
    element("p", {}),
    element("div", { className: "events" }, event && picker, tools),
  );

  function choose(chosen) {
    event = chosen;
    if (event) choices[sentence.events.indexOf(event)].firstChild.checked = true;
    card.firstChild.replaceWith(markedText(sentence, event, { words, matching, choose, explain }));
    card.querySelector(".details")?.remove();
    if (detailsButton.ariaExpanded === "true") card.append(detailsTable(event, words));
    if (card.isConnected) highlight(patterns);
  }
  choose(event);
  return card;
}

function documentHeading({ id, title, date, url }) {
  const name = title || id.replace(/^-#/, "Standard input #");
  const link = url
    ? element("a", { href: url, target: "_blank", rel: "noreferrer" }, name)
    : span("", name);
  return element(
    "h2",
    { title: id },
    link,
    date && element("time", {}, isDay(date) ? periodName(date) : date),
  );
}

function highlight(patterns) {
  const ranges = [];
  const walker = document.createTreeWalker(byId("shown"), NodeFilter.SHOW_TEXT);
  for (let node; patterns.length && (node = walker.nextNode());) {
    const text = fold(node.data);
    if (!node.parentElement.closest(".text") || text.length !== node.length) continue;
    for (const found of patterns.flatMap((pattern) => [
      ...text.matchAll(new RegExp(pattern, "gu")),
    ])) {
      const ends = { startOffset: found.index, endOffset: found.index + found[0].length };
      ranges.push(new StaticRange({ startContainer: node, endContainer: node, ...ends }));
    }
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
}

const pager = { page: 1, pages: 1 };

function showSentences(found) {
  const count = found.sentences.length;
  pager.pages = Math.max(1, Math.ceil(count / PAGE_SIZE));
  pager.page = Math.min(pager.pages, Math.max(1, Math.floor(Number(state.page)) || 1));
  const first = (pager.page - 1) * PAGE_SIZE;
  const shown = found.sentences.slice(first, first + PAGE_SIZE);
  const context = {
    matching: new Set(found.picksEvents ? found.events : []),
    patterns: found.words.map(({ text, exact }) => wordPattern(fold(text), exact)),
  };
  const sections = new Map();
  shown.forEach((sentence, index) => {
    const start = (document) =>
      element("section", { className: "document" }, documentHeading(document));
    entry(sections, sentence.document, start).append(sentenceCard(sentence, index, context));
  });
  const none = nothing("No sentences match. Remove a filter to see more.");
  byId("shown").replaceChildren(...(count ? sections.values() : [none]));
  highlight(context.patterns);
  byId("summary").replaceChildren(
    element("strong", {}, counted(count, "sentence")),
    ` with ${counted(found.events.length, found.picksEvents ? "matching event" : "event")}`,
    totals ? ", in the sample" : "",
  );
  Object.assign(byId("page"), { value: pager.page, max: pager.pages });
  byId("pages").textContent = `of ${number(pager.pages)}`;
  // Not `disabled`, which would drop the focus.
  byId("first").ariaDisabled = byId("previous").ariaDisabled = String(pager.page === 1);
  byId("last").ariaDisabled = byId("next").ariaDisabled = String(pager.page === pager.pages);
}
