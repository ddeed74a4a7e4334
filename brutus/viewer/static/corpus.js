// The data that page_data.py wrote, as objects.

const data = JSON.parse(byId("data").textContent);
const NOBODY = Object.freeze([]);

const decoded = (column) =>
  column.codes ? column.codes.map((code) => column.values[code]) : column;
const decodedTable = (table) =>
  Object.fromEntries(Object.entries(table).map(([name, column]) => [name, decoded(column)]));

// A predicate's `stem` joins its senses and its nouns: "acquire" for "acquisition" too.
const predicates = new Map();
const predicateOf = (roleset, lemma) =>
  entry(predicates, `${roleset} ${lemma}`, () => ({
    roleset,
    lemma,
    stem: roleset.replace(/\.[^.]*$/, "").replaceAll("_", " "),
  }));

const sentences = (() => {
  const { document, number, text, status, steps } = decodedTable(data.sentences);
  return text.map((_, at) => ({
    document: data.documents[document[at]],
    number: number[at],
    text: text[at],
    status: status[at],
    steps: steps[at],
    events: [],
    folded: null,
  }));
})();

// Each word, with a space before it where the text has one.
const wordsOf = (sentence) => sentence.text.split(/(?= )|\t/);
const textOf = (sentence) => sentence.text.replaceAll("\t", "").replaceAll("\xa0", " ");
const isNumbered = (role) => !role.code.includes("ARGM");

const allArguments = (() => {
  const { role, start, end, percent } = decodedTable(data.arguments);
  const made = role.map((_, at) => ({
    role: role[at],
    start: start[at],
    end: end[at],
    percent: percent[at],
    parties: NOBODY,
  }));
  const { argument, name, named } = decodedTable(data.parties);
  argument.forEach((at, row) => {
    made[at].parties = [...made[at].parties, { name: name[row], named: named[row] === 1 }];
  });
  return made;
})();

const isDay = (date) => /^\d{4}-\d\d-\d\d$/.test(date);

const events = (() => {
  const column = decodedTable(data.events);
  let first = 0;
  return column.token.map((token, at) => {
    const own = allArguments.slice(first, (first += column.arguments[at]));
    const event = {
      sentence: sentences[column.sentence[at]],
      predicate: predicateOf(column.roleset[at], column.lemma[at]),
      token,
      count: 1,
      kind: column.kind[at],
      gloss: column.gloss[at],
      factuality: column.factuality[at],
      cue: column.cue[at],
      modal: column.modal[at],
      parent: column.parent[at],
      speaker: column.speaker[at],
      day: column.day[at],
      eventDay: column.eventDay[at],
      arguments: own,
      agents: NOBODY,
      patients: NOBODY,
      percent: 100, // the lowest confidence among the numbered arguments
    };
    for (const { role, parties, percent } of own) {
      if (role.code === "ARG0") event.agents = parties;
      if (role.code === "ARG1") event.patients = parties;
      if (isNumbered(role)) event.percent = Math.min(event.percent, percent);
    }
    event.sentence.events.push(event);
    return event;
  });
})();

// Counts over the whole corpus, when the page holds only a sample. Each row looks like an event.
function countedRows(table) {
  const { roleset, lemma, factuality, day, count, agent, patient } = decodedTable(table);
  const party = memoized((name) => [{ name, named: true }]);
  return count.map((_, at) => ({
    predicate: predicateOf(roleset[at], lemma[at]),
    factuality: factuality[at],
    day: day[at],
    count: count[at],
    agents: agent ? party(agent[at]) : NOBODY,
    patients: patient ? party(patient[at]) : NOBODY,
  }));
}

const totals = data.totals && {
  ...data.totals,
  timeline: countedRows(data.totals.timeline),
  triples: countedRows(data.totals.triples),
};

const factualities = (() => {
  const found = new Set((totals?.timeline ?? events).map((row) => row.factuality));
  const known =
    found.has("unknown") && !found.has("asserted") ? [] : ["asserted", "future", "uncertain"];
  return ["asserted", "unknown", "denied", "future", "uncertain"].filter(
    (one) => found.has(one) || known.includes(one) || one === "denied",
  );
})();
