// A sentence's CCG derivation, in a window of its own that it is fitted to.

const ZOOM_STEP = 1.4;
const canvas = byId("canvas");

// The usual proof layout: words on top, and each step under the words that it spans.
function derivationGrid(sentence, marks) {
  const grid = element("div", { className: "derivation" });
  const words = wordsOf(sentence);
  const place = (cell, { row, start, end }) => {
    cell.style.gridArea = `${row} / ${start + 1} / auto / ${end + 1}`;
    grid.append(cell);
  };
  const waiting = [];
  let word = 0;
  for (const code of sentence.steps.split(" ")) {
    const [arity, sign, category] = data.derivations.steps[code].split(" ");
    if (arity === "0") {
      waiting.push({ row: 1, start: word, end: word + 1 });
      place(element("div", {}, words[word++].trim()), waiting.at(-1));
    }
    const children = waiting.splice(-(Number(arity) || 1));
    const row = 1 + Math.max(...children.map((child) => child.row));
    const node = { row, start: children[0].start, end: children.at(-1).end };
    const mark = marks.find(({ start, end }) => start === node.start && end === node.end);
    const className = mark ? `step marked ${mark.role.family}` : "step";
    place(element("div", { className }, category, sign && element("sup", {}, sign)), node);
    waiting.push(node);
  }
  return grid;
}

function zoomDerivation(factor) {
  const { style } = canvas.firstChild;
  style.zoom = Math.min(2, Math.max(0.05, Number(style.zoom) * factor));
}

function fitDerivation() {
  const grid = canvas.firstChild;
  grid.style.zoom = 1;
  // Rounding makes small text wider than its share, so one step may not be enough.
  for (let tries = 0; tries < 4; tries++) {
    const room = Math.min(
      canvas.clientWidth / canvas.scrollWidth,
      canvas.clientHeight / canvas.scrollHeight,
    );
    if (room < 1) zoomDerivation(room * 0.98);
  }
}

function openDerivation(sentence, marks) {
  canvas.replaceChildren(derivationGrid(sentence, marks));
  byId("derivation").showModal();
  canvas.focus();
  fitDerivation();
}

byId("larger").onclick = () => zoomDerivation(ZOOM_STEP);
byId("smaller").onclick = () => zoomDerivation(1 / ZOOM_STEP);
byId("fit").onclick = fitDerivation;
byId("derivation").addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const id = { "+": "larger", "=": "larger", "-": "smaller", 0: "fit" }[event.key];
  if (id) byId(id).click();
  if (event.key === "d") byId("derivation").close();
  if (event.key.startsWith("Arrow")) canvas.focus();
  event.stopPropagation();
});
