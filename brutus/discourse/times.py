"""The day, month or year that a time expression names."""

import re
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from brutus.text.dates import MONTHS, article_date, valid_date

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
PAST, EITHER, FUTURE = -1, 0, 1

_NUMBERS = "a one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SHIFTS = {
    **dict.fromkeys(("last", "past", "previous", "yesterday", "before", "earlier", "ago"), -1),
    **dict.fromkeys(("this", "that", "same", "today", "tonight"), 0),
    **dict.fromkeys(("next", "coming", "following", "tomorrow", "after", "later"), 1),
}
_YEAR = r"(?P<year>1[0-9]{3}|20[0-9]{2})"
_MONTH = rf"(?:mid-)?(?P<month>{'|'.join(MONTHS)})(?: ?\.)?"
_DAY = r"[0-3]?[0-9](?:st|nd|rd|th)?"
_NUMBER = "|".join(_NUMBERS[1:])
_SIDE = r"(?:(?:this )?(?P<side>last|past|next|coming) )?"
_PART = r"(?:morning|afternoon|evening|night)"
_UNIT = rf"(?P<unit>day|month|year|{_PART})"
# The first that is found anywhere in the words is taken. Words are in lower case, a space apart.
_EXPRESSIONS = [
    re.compile(rf"(?<!\S){expression}(?!\S)")
    for expression in (
        rf"{_SIDE}(?:(?:the )?(?P<day>{_DAY}) (?:of )?)?{_MONTH}"
        rf"(?: (?:the )?(?P<day_after>{_DAY}|{_NUMBER})(?P<span> (?:-|and|to) {_DAY})?)?"
        rf"(?:(?: ,| of)? (?:{_YEAR}|(?P<which_year>last|this|next|that) year))?",
        r"(?P<figures>\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4})",
        r"(?:the day (?P<twice>before|after) )?(?P<near>yesterday|today|tonight|tomorrow)",
        rf"(?<!\ba ){_SIDE}(?P<weekday>{'|'.join(WEEKDAYS)})(?: {_PART})?"
        r"(?: (?:of )?(?P<week>last|next) week)?",
        rf"(?:mid-)?{_YEAR}",
        rf"(?P<count>\d\d?|a|{_NUMBER}) {_UNIT}s? (?P<shift>ago)",
        rf"(?P<count>\d\d?|a|{_NUMBER}) {_UNIT}s? (?P<then>earlier|later)\Z",
        rf"(?:th(?:e|at) (?=\w+ )|(?=that ))(?P<then>that|same|previous|following|next) {_UNIT}\Z",
        rf"the {_UNIT} (?P<then>before|after)\Z",
        rf"(?<!the )(?P<shift>last|this|next) (?!day){_UNIT}",
    )
]
_CLOCK = re.compile(
    r"(?:(?:about|around|just|shortly|before|after) )*"
    r"(?:\d\d?[:.]\d\d|midnight|noon|dawn"
    r"|\d+ (?:[ap]\.?m\b|utc|gmt|local|hours|hrs|[ecmpb][sd]t\b))"
    r"|\bas of\b|\bfor the \w+ time\b|\bat \d+"
)
# Words that make a time a limit or a habit, or give it to something else.
_NOT_WHEN = re.compile(
    r"(?<!\S)(?:since|until|till|til|by|from|before|after|through|between|for|than|over|within|"
    r"ahead|prior|following|every|each|fiscal|to|or|eve|when|while|as|against|versus|vs)(?!\S)"
)
_NO_DAY = re.compile(rf"(?:(?:last|this) )?(?:year|month|{'|'.join(MONTHS)})? ?(?:\d{{4}})?")
_GUESS = re.compile(r"(?:about|around|nearly|almost|some|roughly|approximately|least|half) \Z")
_GOES_ON = re.compile(
    rf" (?:'s .|(?:-|/|and|or|to|through) (?:in |on )?"
    rf"(?:\d|(?:\w+day|tomorrow|early|this|next|{'|'.join(MONTHS)})\b))"
)


class Time(NamedTuple):
    year: int
    month: int | None = None
    day: int | None = None

    def __str__(self) -> str:
        return "-".join(f"{part:02}" for part in self if part)

    @property
    def date(self) -> date | None:
        return valid_date(self.year, self.month, self.day) if self.month and self.day else None


def time_of(day: date) -> Time:
    return Time(day.year, day.month, day.day)


@lru_cache(4096)
def find_expression(words: str) -> dict[str, str] | None:
    """The named parts of the time at which these words place an event."""
    words = _CLOCK.sub("", words)
    for expression in _EXPRESSIONS:
        if found := expression.search(words):
            before = words[: found.start()]
            is_vague = "count" in found.groupdict() and _GUESS.search(before)
            # Only a day takes "on": "down 5% on last year" compares.
            compares = before.split()[-1:] == ["on"] and _NO_DAY.fullmatch(found[0])
            if (
                is_vague
                or compares
                or _NOT_WHEN.search(before)
                or _GOES_ON.match(words, found.end())
            ):
                return None
            return {name: part for name, part in found.groupdict().items() if part is not None}
    return None


def resolve(
    parts: dict[str, str], today: date | None, tense: int, last: Time | None
) -> Time | None:
    """`last` is the time that the text has just spoken of, which "that day" refers to."""
    if "figures" in parts:
        day = article_date(parts["figures"])
        return time_of(day) if day else None
    if "month" in parts:
        return _month_or_day(parts, today, tense, last)
    if "year" in parts:
        return Time(int(parts["year"]))
    steps = _number(parts.get("count", "a"))
    if "then" in parts:
        return _shifted(last, parts["unit"], steps * _SHIFTS[parts["then"]]) if last else None
    if today is None:
        return None
    if "weekday" in parts:
        return _weekday(parts, today, tense)
    if "near" in parts:
        return _shifted(time_of(today), "day", _SHIFTS[parts["near"]] * (1 + ("twice" in parts)))
    return _shifted(time_of(today), parts["unit"], steps * _SHIFTS[parts["shift"]])


def _number(word: str) -> int:
    return int(word.rstrip("stndrh")) if word[0].isdigit() else max(_NUMBERS.index(word), 1)


def _shifted(time: Time, unit: str, steps: int) -> Time | None:
    if unit == "year":
        return Time(time.year + steps)
    if unit == "month":
        year, month = divmod(12 * time.year + (time.month or 0) - 1 + steps, 12)
        return Time(year, month + 1) if time.month else None
    return time_of(time.date + timedelta(steps)) if time.date else None


def _weekday(parts: dict[str, str], today: date, tense: int) -> Time | None:
    days = WEEKDAYS.index(parts["weekday"]) - today.weekday()
    if "week" in parts:
        return time_of(today + timedelta(days + 7 * _SHIFTS[parts["week"]]))
    steps = _nearest(days, 7, parts.get("side"), tense)
    return None if steps is None else time_of(today + timedelta(steps))


def _nearest(distance: int, cycle: int, side: str | None, tense: int) -> int | None:
    """How far off a weekday or month is. With no tense to go by, it must be close."""
    ahead, behind = distance % cycle, -(-distance % cycle)
    if side:
        return (ahead or cycle) if _SHIFTS[side] > 0 else (behind or -cycle)
    if tense == EITHER:
        nearest = min(ahead, behind, key=abs)
        return nearest if abs(nearest) <= cycle // 4 else None
    return ahead if tense == FUTURE else behind


def _month_or_day(
    parts: dict[str, str], today: date | None, tense: int, last: Time | None
) -> Time | None:
    month = MONTHS[parts["month"]]
    written = "" if "span" in parts else parts.get("day") or parts.get("day_after", "")
    day = _number(written) if written else None
    if "year" in parts:
        year = int(parts["year"])
    elif parts.get("which_year") == "that":
        year = last.year if last else 0
    elif today is None:
        return None
    elif "which_year" in parts:
        year = today.year + _SHIFTS[parts["which_year"]]
    elif last and last.year < today.year - 1 and "side" not in parts and tense != FUTURE:
        return None  # the story has gone back in time, and the month may be of then or of now
    else:
        # A named day is seldom most of a year away, whatever the tense seems to be.
        is_close = day is not None and month == today.month
        steps = 0 if is_close else _nearest(month - today.month, 12, parts.get("side"), tense)
        year = 0 if steps is None else today.year + (today.month - 1 + steps) // 12
    return Time(year, month, day) if valid_date(year, month, 1 if day is None else day) else None
