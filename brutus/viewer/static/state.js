// The address holds the state, so that Back, a reload and a bookmark all work.

const FILTERS = "search who event whom name factuality speaker from to dates confidence role".split(
  " ",
);
const KEYS_OF_STATE = [...FILTERS, "view", "page", "parties", "rows"];
const AUTHOR = "(the author)";

const state = {};

function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const key of KEYS_OF_STATE) state[key] = given.get(key) ?? "";
}

// The address of the present state with these changes. Any other change goes back to page 1.
function address(changes) {
  const pairs = Object.entries({ ...state, page: "", ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(pairs)}`;
}

const listed = (value) => value.split(",").filter(Boolean);

// Unless told otherwise, the overview counts what happened and the list shows everything.
function chosenFactualities() {
  if (state.factuality) return listed(state.factuality);
  const happened = factualities.filter((one) => one === "asserted" || one === "unknown");
  return state.view === "sentences" ? factualities : happened;
}

// Where a count leads: to the very sentences that were counted.
const sentencesAddress = (changes) =>
  address({ view: "sentences", factuality: chosenFactualities().join(","), rows: "", ...changes });

// "2024-03" for "2024/3"; nothing for what is not yet a date.
function dateBound(text) {
  const parts = /^(\d{4})(?:\D(\d\d?)(?:\D(\d\d?))?)?\D?$/.exec(text.trim()) ?? [];
  return parts
    .slice(1)
    .filter(Boolean)
    .map((part) => part.padStart(2, "0"))
    .join("-");
}

const dayOf = (row) => (state.dates === "event" ? row.eventDay : row.day);

function partyTest(text) {
  const test = nameTest(text);
  // A name that was clicked stands for that name, and not for a noun that is spelt like it.
  const anyParty = state.parties !== "named" || !text.startsWith('"');
  return (parties) => parties.some(({ name, named }) => (named || anyParty) && test(name));
}

// The events and sentences that pass the filters, and the rows of the totals if those can tell.
function select() {
  const { verbs, words } = readSearch(state.search);
  const chosen = new Set(chosenFactualities());
  const [from, to] = [dateBound(state.from), dateBound(state.to)];
  const inRange = (day) => day && day >= from && (!to || day.slice(0, to.length) <= to);
  const [who, whom, name] = [state.who, state.whom, state.name].map(partyTest);
  const speaker = nameTest(state.speaker);
  const roles = listed(state.role);
  const patterns = words.map(({ text, exact }) => wordPattern(fold(text), exact));
  const hasWords = (sentence) => patterns.every((pattern) => pattern.test(searchText(sentence)));

  const ofKind = present([
    state.event.trim() && predicateTest(readTerms(state.event)),
    verbs.length && predicateTest(verbs),
    factualities.some((one) => !chosen.has(one)) && ((row) => chosen.has(row.factuality)),
  ]);
  const ofDate = present([(from || to) && ((row) => inRange(dayOf(row)))]);
  const ofPair = present([
    state.who.trim() && ((row) => who(row.agents)),
    state.whom.trim() && ((row) => whom(row.patients)),
  ]);
  const ofArguments = present([
    state.name.trim() && ((event) => event.arguments.some(({ parties }) => name(parties))),
    state.speaker.trim() && ((event) => speaker(event.speaker || AUTHOR)),
    state.dates === "event" && ((event) => event.eventDay),
    state.confidence === "doubtful" && ((event) => event.percent < data.doubtful * 100),
    Number(state.confidence) && ((event) => event.percent >= Number(state.confidence)),
    roles.map((word) => (event) => event.arguments.some(({ role }) => role.word === word)),
  ]);
  const passing = (rows, tests) => rows.filter((row) => tests.every((test) => test(row)));
  const picksEvents = ofKind.length + ofPair.length + ofArguments.length > 0;

  const tests = [...ofKind, ...ofDate, ...ofPair, ...ofArguments];
  const found = passing(events, [...tests, (event) => hasWords(event.sentence)]);
  const isDated = ({ document }) =>
    !ofDate.length || (isDay(document.date) && inRange(document.date));
  const byTotals =
    totals &&
    !ofArguments.length &&
    !words.length &&
    Math.max(from.length, to.length) <= totals.dateLength;
  return {
    verbs,
    words,
    picksEvents,
    events: found,
    sentences: picksEvents
      ? [...new Set(found.map((event) => event.sentence))]
      : passing(sentences, [isDated, hasWords]),
    timeline: byTotals && !ofPair.length ? passing(totals.timeline, tests) : null,
    triples: byTotals ? passing(totals.triples, tests) : null,
  };
}
