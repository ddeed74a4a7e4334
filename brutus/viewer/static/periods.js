// Cutting a span of time into days, months or years.

const [DAY, MONTH, YEAR] = ["2024-03-04".length, "2024-03".length, "2024".length];
const MOST_DAYS = 62;
const MOST_MONTHS = 96;
const MOST_TICKS = 7;
const MONTH_NAMES = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

function periodName(period) {
  const [year, month, day] = period.split("-");
  return present([Number(day), MONTH_NAMES[month - 1], year]).join(" ");
}

// Every period from `first` to `last` whose key has this length; or null if there are over `most`.
function periodsBetween(first, last, length, most) {
  const date = new Date(`${first}-01-01`.slice(0, DAY));
  if (length < DAY) date.setUTCDate(1);
  const keys = [];
  while (keys.length < most) {
    keys.push(date.toISOString().slice(0, length));
    if (keys.at(-1) >= last.slice(0, length)) return keys;
    if (length === DAY) date.setUTCDate(date.getUTCDate() + 1);
    else date.setUTCMonth(date.getUTCMonth() + (length === MONTH ? 1 : 12));
  }
  return null;
}

// The finest periods that show these rows well; null if none has a date.
function periodsOf(rows) {
  const days = [...new Set(rows.map(dayOf))].filter(Boolean).sort();
  if (!days.length) return null;
  const finest = Math.min(DAY, ...days.map((day) => day.length));
  for (const [length, most] of [
    [DAY, MOST_DAYS],
    [MONTH, MOST_MONTHS],
    [YEAR, Infinity],
  ]) {
    const keys = length <= finest && periodsBetween(days[0], days.at(-1), length, most);
    if (keys) {
      const unit = { [DAY]: "day", [MONTH]: "month", [YEAR]: "year" }[length];
      return { keys, unit, of: memoized((day) => day.slice(0, length)) };
    }
  }
}

// A period as filters, which stay within the present ones.
function periodFilter(period) {
  const within = (text) => (dateBound(text).startsWith(period) ? text : period);
  return { from: within(state.from), to: within(state.to) };
}

const middleOf = (periods, at) => `${((at + 0.5) / periods.keys.length) * 100}%`;

function axis(periods, most = MOST_TICKS) {
  const { keys, unit } = periods;
  const least = Math.ceil(keys.length / most);
  const step =
    unit === "month"
      ? ([1, 2, 3, 6].find((months) => months >= least) ?? 12 * Math.ceil(least / 12))
      : least;
  // Months are labelled from a January on.
  const phase = unit === "month" && step <= keys.length ? Number(keys[0].slice(5)) - 1 : 0;
  const ticks = keys.map((key, at) => {
    const label = unit === "day" ? periodName(key).slice(0, -5) : periodName(key);
    return (
      (at + phase) % step === 0 &&
      element("span", { style: { left: middleOf(periods, at) } }, label)
    );
  });
  return element("div", { className: "axis", ariaHidden: "true" }, ticks);
}
