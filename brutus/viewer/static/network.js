// The main actors as a graph. They sit on a grid, so that no two names overlap.

const CELL = { width: 150, height: 112 };
const [LETTER, LINE] = [7.2, 14]; // a name's size, in pixels
const MOST_ROWS = 4;
const MOST_EDGES = 40;

// The strongest links first, for as long as their ends find room.
function mainLinks(triples, room) {
  const links = new Map();
  for (const { agent, patient, stem, count } of triples) {
    if (agent === patient) continue;
    const link = entry(links, `${agent}\n${patient}`, () => ({
      agent,
      patient,
      count: 0,
      stems: [],
    }));
    link.count += count;
    link.stems.push(stem);
  }
  const weights = new Map();
  for (const { agent, patient, count } of links.values()) {
    increase(weights, agent, count);
    increase(weights, patient, count);
  }
  const rank = ({ agent, patient, count }) =>
    count * Math.sqrt(weights.get(agent) + weights.get(patient));
  const actors = new Set();
  const kept = [];
  for (const link of [...links.values()].sort((a, b) => rank(b) - rank(a))) {
    const added = [link.agent, link.patient].filter((name) => !actors.has(name));
    if (actors.size + added.length > room) continue;
    added.forEach((name) => actors.add(name));
    if (kept.push(link) === MOST_EDGES) break;
  }
  return { links: kept, actors: [...actors], weights };
}

// Swaps actors between places for as long as that shortens the links or clears them of other actors.
function arrange(actors, links, places) {
  const placeOf = new Map(actors.map((name, at) => [name, places[at]]));
  const cost = () => {
    let sum = 0;
    for (const { agent, patient } of links) {
      const [a, b] = [placeOf.get(agent), placeOf.get(patient)];
      const length = Math.hypot(a.x - b.x, a.y - b.y);
      sum += length ** 1.5;
      for (const c of placeOf.values()) {
        const detour = Math.hypot(a.x - c.x, a.y - c.y) + Math.hypot(b.x - c.x, b.y - c.y) - length;
        if (c !== a && c !== b && detour < 12) sum += 4000;
      }
    }
    return sum;
  };
  for (let best = cost(), improved = true; improved;) {
    improved = false;
    for (const name of actors) {
      for (const place of places) {
        const old = placeOf.get(name);
        const other = actors.find((one) => placeOf.get(one) === place) ?? name;
        placeOf.set(other, old).set(name, place);
        const tried = cost();
        if (tried < best - 1) [best, improved] = [tried, true];
        else placeOf.set(other, place).set(name, old);
      }
    }
  }
  return placeOf;
}

// A slight curve from one circle's edge to another's, so that the way back does not cover it.
function arrowPath(from, to) {
  const bend = {
    x: (from.x + to.x) / 2 + (to.y - from.y) / 8,
    y: (from.y + to.y) / 2 - (to.x - from.x) / 8,
  };
  const edge = ({ x, y, radius, lines }, gap) => {
    const [across, down] = [bend.x - x, bend.y - y];
    const distance = Math.hypot(across, down);
    // An arrow that would cross the name stops at the name's edge.
    const halfWidth = (LETTER * Math.max(...lines.map(({ length }) => length))) / 2;
    const pastName = Math.min(
      (radius + LINE * lines.length + 4) / down,
      halfWidth / Math.abs(across),
    );
    const reach = down > 0 && pastName * down > radius ? pastName * distance : radius;
    const share = Math.min(0.9, (reach + gap) / distance);
    return `${x + (bend.x - x) * share} ${y + (bend.y - y) * share}`;
  };
  return `M ${edge(from, 2)} Q ${bend.x} ${bend.y} ${edge(to, 10)}`;
}

// A name on one or two lines of at most `length` letters.
function nameLines(name, length) {
  if (name.length <= length) return [name];
  const cut = name.lastIndexOf(" ", length);
  const lines = cut > 0 ? [name.slice(0, cut), name.slice(cut + 1)] : [name];
  return lines.map((line) => (line.length > length ? `${line.slice(0, length - 1)}…` : line));
}

function network(triples, width, linkTo) {
  const columns = Math.min(5, Math.max(3, Math.floor(width / CELL.width)));
  const { links, actors, weights } = mainLinks(triples, columns * MOST_ROWS - 2);
  if (!links.length) return null;
  const rows = Math.min(MOST_ROWS, Math.ceil((actors.length + 1) / columns));
  const pitch = width / (columns + 0.4);
  const places = Array.from({ length: rows * columns }, (_, at) => {
    const [row, column] = [Math.floor(at / columns), at % columns];
    return {
      x: pitch * (column + 0.5 + 0.4 * (row % 2)),
      y: 28 + CELL.height * row + 14 * (column % 2),
    };
  });
  const placeOf = arrange(actors, links, places);
  const heaviest = Math.max(...actors.map((name) => weights.get(name)));
  for (const [name, place] of placeOf) {
    place.radius = 5 + 11 * Math.sqrt(weights.get(name) / heaviest);
    place.lines = nameLines(name, Math.floor(pitch / LETTER));
  }
  const strongest = Math.max(...links.map(({ count }) => count));

  const edges = links.map(({ agent, patient, count, stems }) => {
    const d = arrowPath(placeOf.get(agent), placeOf.get(patient));
    const label = `${agent} → ${patient}: ${counted(count, "event")} (${stems.slice(0, 4).join(", ")})`;
    const href = linkTo({ who: exactly(agent), whom: exactly(patient) });
    const line = {
      d,
      "stroke-width": 1 + (3 * count) / Math.max(strongest, 3),
      "marker-end": "url(#arrow)",
    };
    const parts = [
      svgElement("title", {}, label),
      svgElement("path", { d, class: "reach" }),
      svgElement("path", line),
    ];
    return svgElement("a", { href, class: "edge", tabindex: -1 }, parts);
  });
  const nodes = actors.map((name) => {
    const { x, y, radius, lines } = placeOf.get(name);
    const label = lines.map((line, at) =>
      svgElement("text", { x, y: y + radius + LINE * (at + 1) }, line),
    );
    const parts = [
      svgElement("title", {}, name),
      svgElement("circle", { cx: x, cy: y, r: radius }),
      ...label,
    ];
    return svgElement("a", { href: linkTo({ name: exactly(name) }), class: "actor" }, parts);
  });
  const shape = { viewBox: "0 0 10 10", refX: 2, refY: 5, markerWidth: 10, markerHeight: 10 };
  const head = { id: "arrow", ...shape, markerUnits: "userSpaceOnUse", orient: "auto" };
  const marker = svgElement("marker", head, svgElement("path", { d: "M0 0L10 5L0 10z" }));
  const frame = { id: "network", viewBox: `0 0 ${width} ${CELL.height * rows}` };
  return svgElement("svg", frame, marker, edges, nodes);
}
