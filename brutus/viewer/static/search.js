// What people type, as tests of predicates, names and sentences.

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|“[^”]*”`;
const PARTICLES = new Set(
  "about along apart around aside away back down forward in off on out over through up".split(" "),
);
const WORDS_TO_PARTICLE = 3; // as in "shut the roads down"
const LEAST_SHARE_AS_PREDICATE = 0.25; // "police" can be a verb, but seldom is

const exactly = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;

// The parts of `text`: each is quoted, and so `exact`, or else matches `unquoted`.
function termsOf(text, unquoted) {
  return [...text.matchAll(new RegExp(`(${QUOTED})|${unquoted}`, "g"))]
    .map(([whole, quoted]) => ({
      text: quoted ? quoted.slice(1, -1).replace(/\\(.)/g, "$1") : whole.trim(),
      exact: Boolean(quoted),
    }))
    .filter((term) => term.text);
}

const wordTerms = (text) =>
  termsOf(text, String.raw`[^\s,"“”]+`).filter(
    (term) => term.exact || !/^(or|and)$/i.test(term.text),
  );

// Finds `text` at the start of a word, and if `whole` only up to a word's end.
function wordPattern(text, whole, flags = "u") {
  const escaped = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  const [before, after] = ["(?<![\\p{L}\\p{N}])", whole ? "(?![\\p{L}\\p{N}])" : ""];
  // Starting with the text itself lets the browser skip ahead to it.
  return new RegExp(`${escaped}(?<=${before}${escaped})${after}`, flags);
}

// A test of a name against the alternatives in `text`.
function nameTest(text) {
  const tests = termsOf(text, String.raw`[^\s,][^,]*`).map((term) => {
    if (term.exact) return (name) => name === term.text;
    const patterns = fold(term.text)
      .split(/\s+/)
      .map((word) => wordPattern(word, false));
    return (name) => patterns.every((pattern) => pattern.test(fold(name)));
  });
  return memoized((name) => tests.some((test) => test(name)));
}

// A sentence is also found by the names that its pronouns stand for.
function searchText(sentence) {
  if (sentence.folded === null) {
    let text = textOf(sentence);
    for (const event of sentence.events) {
      for (const { parties } of event.arguments) {
        for (const { name, named } of parties)
          if (named && !text.includes(name)) text += `; ${name}`;
      }
    }
    sentence.folded = fold(text);
  }
  return sentence.folded;
}

// The predicates that each spelling can be: a word of the text, a lemma, a stem or a roleset.
const spellings = (() => {
  const made = new Map();
  const folded = memoized(fold);
  const add = (spelling, predicate) =>
    entry(made, folded(spelling), () => new Set()).add(predicate);
  decoded(data.events.form).forEach((form, at) => add(form, events[at].predicate));
  for (const predicate of predicates.values()) {
    for (const key of ["lemma", "stem", "roleset"]) add(predicate[key], predicate);
  }
  return made;
})();

// The lemmas of a word: "kill" for "killed".
function lemmasOf(word) {
  const found = [...(spellings.get(word) ?? [])];
  return new Set(found.map(({ lemma, stem }) => (stem === word ? word : fold(lemma))));
}

const predicatesWhere = (test) => new Set([...predicates.values()].filter(test));

// The predicates that a term names. Those in `split` count only with `particle` after them.
function readPredicate({ text, exact }, particle) {
  const word = fold(text);
  if (exact || /\.(\d+|lv)$/.test(word)) {
    const own = predicatesWhere(
      ({ stem, roleset }) => fold(stem) === word || fold(roleset) === word,
    );
    return { label: text, own };
  }
  const lemmas = lemmasOf(word);
  const plain = predicatesWhere(({ lemma, stem }) => lemmas.has(fold(lemma)) || lemmas.has(stem));
  if (!particle) return { label: [...lemmas].join("/") || text, own: plain };
  const own = predicatesWhere(({ stem }) =>
    [...lemmas].some((one) => stem === `${one} ${particle}`),
  );
  return { label: `${[...lemmas][0] ?? text} ${particle}`, own, split: plain, particle };
}

// Each term with its reading as a predicate. A particle goes with the verb before it.
function readTerms(text) {
  const terms = wordTerms(text);
  const readings = [];
  for (let at = 0; at < terms.length; at++) {
    const [term, next] = [terms[at], terms[at + 1]];
    const particle = next && !term.exact && !next.exact && fold(next.text);
    const lemmas = [...lemmasOf(fold(term.text))];
    const phrasal =
      particle &&
      lemmas.some((lemma) => PARTICLES.has(particle) || spellings.has(`${lemma} ${particle}`));
    readings.push({ term, ...readPredicate(term, phrasal && particle) });
    if (phrasal) at++;
  }
  return readings;
}

const isMostlyPredicate = memoized((word) => {
  const { own } = readPredicate({ text: word });
  const uses = events.filter((event) => own.has(event.predicate)).length;
  const pattern = wordPattern(word, true);
  const found = sentences.filter((sentence) => pattern.test(searchText(sentence))).length;
  return uses >= found * LEAST_SHARE_AS_PREDICATE;
});

// The search box: verbs are alternative predicates, and the other words must all be in the sentence.
function readSearch(text) {
  const verbs = [];
  const words = [];
  for (const reading of readTerms(text)) {
    const { term, own, particle } = reading;
    const isVerb = particle || (!term.exact && own.size && isMostlyPredicate(fold(term.text)));
    if (isVerb) verbs.push(reading);
    else words.push(term);
  }
  return { verbs, words };
}

// A test of an event, or of a row of the totals, against any of these readings.
const predicateTest = (readings) => (row) =>
  readings.some(
    ({ own, split, particle }) =>
      own.has(row.predicate) ||
      (split?.has(row.predicate) &&
        row.sentence &&
        wordsOf(row.sentence)
          .slice(row.token + 1, row.token + 1 + WORDS_TO_PARTICLE)
          .some((word) => fold(word.trim()) === particle)),
  );
