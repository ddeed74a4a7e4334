// Saving what is filtered.

const CSV_ROLES = {
  ARG0: "arg0",
  ARG1: "arg1",
  ARG2: "arg2",
  ARG3: "arg3",
  ARG4: "arg4",
  ARG5: "arg5",
};
Object.assign(CSV_ROLES, { "ARGM-TMP": "time", "ARGM-LOC": "place" });

// An apostrophe keeps a spreadsheet from running a cell as a formula.
function csvCell(value) {
  if (typeof value === "number") return value;
  const text = (value ?? "").replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])/, "'");
  return text && `"${text.replaceAll('"', '""')}"`;
}

function saveCsv(name, header, rows) {
  const lines = [header, ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const spanText = (words, { start, end }) =>
  words.slice(start, end).join("").trim().replaceAll("\xa0", " ");
const namesOf = ({ parties }) => parties.filter(({ named }) => named).map(({ name }) => name);

function saveEvents(found) {
  const header =
    "doc_id title date sentence token verb roleset kind factuality speaker event_date".split(" ");
  for (const name of Object.values(CSV_ROLES)) header.push(name, `${name}_names`);
  const rows = found.map((event) => {
    const { sentence, predicate } = event;
    const { id, title, date } = sentence.document;
    const words = wordsOf(sentence);
    const roles = Object.keys(CSV_ROLES).flatMap((code) => {
      const pieces = event.arguments.filter(({ role }) => role.code.replace(/^C-/, "") === code);
      const text = pieces.map(
        (piece, at) => (at ? (piece.role.code === code ? "; " : " ") : "") + spanText(words, piece),
      );
      return [text.join(""), pieces.flatMap(namesOf).join("|")];
    });
    const factuality = event.factuality === "unknown" ? "" : event.factuality;
    return [
      ...[
        id,
        title,
        date,
        sentence.number,
        event.token,
        predicate.lemma,
        predicate.roleset,
        event.kind,
      ],
      ...[
        factuality,
        event.speaker,
        event.eventDay,
        ...roles,
        event.percent / 100,
        textOf(sentence),
      ],
    ];
  });
  saveCsv(totals ? "events-sample.csv" : "events.csv", [...header, "confidence", "text"], rows);
}
