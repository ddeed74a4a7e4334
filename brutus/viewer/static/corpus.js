// The data that page_data.py wrote, as objects.

const data = JSON.parse(byId("data").textContent);
const NONE = Object.freeze([]);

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

// A function that gives the next `count` of `items`.
function runsOf(items) {
  let first = 0;
  return (count) => (count ? items.slice(first, (first += count)) : NONE);
}

// Each word, with a space before it where the text has one.
const wordsOf = (sentence) => sentence.text.split(/(?= )|\t/);
const textOf = (sentence) => sentence.text.replaceAll("\t", "").replaceAll("\xa0", " ");
const isNumbered = (role) => !role.code.includes("ARGM");

const allArguments = (() => {
  const { name, named } = decodedTable(data.parties);
  const nextParties = runsOf(name.map((_, at) => ({ name: name[at], named: named[at] === 1 })));
  const roleOf = memoized((described) => {
    const [code, word, family, gloss] = described.split("\t");
    return { code, word, family, gloss };
  });
  const { role, start, end, percent, parties } = decodedTable(data.arguments);
  return role.map((_, at) => ({
    role: roleOf(role[at]),
    start: start[at],
    end: end[at],
    percent: percent[at],
    parties: nextParties(parties[at]),
  }));
})();

const isDay = (date) => /^\d{4}-\d\d-\d\d$/.test(date);

const events = (() => {
  const column = decodedTable(data.events);
  const nextArguments = runsOf(allArguments);
  return column.token.map((token, at) => {
    const own = nextArguments(column.arguments[at]);
    const event = {
      sentence: null,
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
      agents: NONE,
      patients: NONE,
      percent: 100, // the lowest confidence among the numbered arguments
    };
    for (const { role, parties, percent } of own) {
      if (role.code === "ARG0") event.agents = parties;
      if (role.code === "ARG1") event.patients = parties;
      if (isNumbered(role)) event.percent = Math.min(event.percent, percent);
    }
    return event;
  });
})();

const sentences = (() => {
  const column = decodedTable(data.sentences);
  const nextEvents = runsOf(events);
  return column.text.map((text, at) => {
    const sentence = {
      document: data.documents[column.document[at]],
      number: column.number[at],
      text,
      status: column.status[at],
      steps: data.derivations.codes[at],
      events: nextEvents(column.events[at]),
      folded: null,
    };
    for (const event of sentence.events) event.sentence = sentence;
    return sentence;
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
    agents: agent ? party(agent[at]) : NONE,
    patients: patient ? party(patient[at]) : NONE,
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
