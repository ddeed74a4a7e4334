"""The day that an article's date names, however its archive writes it."""

import re
from datetime import UTC, date, datetime
from functools import lru_cache

MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
MONTHS = {name[:size]: n for n, name in enumerate(MONTH_NAMES, 1) for size in (3, 9)} | {"sept": 9}

_MONTH = rf"(?P<name>{'|'.join(MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4})"
_GAP = r"[\s,./-]+"
_CLOCK = r"(?:\d\d:\d\d(?::\d\d)?\s+(?:[a-z]{3,4}\s+|[+-]\d{4}\s+)?)?"  # as C's ctime has it
_LAYOUTS = (
    rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{6}}|\d{{4}})?",
    rf"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}",
    rf"{_DAY}(?:\s+of)?[\s,./-]*{_MONTH}[\s,./-]*{_YEAR}",
    rf"{_MONTH}[\s/-]*{_DAY}{_GAP}{_CLOCK}{_YEAR}",
    rf"(?P<either>\d\d?)[-/.](?P<other>\d\d?)[-/.]{_YEAR}",
)
_UNIX_TIME = re.compile(r"(\d{9}|1\d{9})(?:\d{3}|\.\d+)?")  # in seconds or milliseconds
_LONGEST = 100
_YEARS = range(1600, 2200)


@lru_cache(4096)
def article_date(written: str | None) -> date | None:
    """None unless the text names one whole day: `01/02/2024` has two readings."""
    text = (written or "").strip()[:_LONGEST].lower()
    if seconds := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(seconds[1]), UTC).date()
    for layout in _LAYOUTS:
        if found := re.search(rf"(?<![\w:]){layout}(?!\d)", text):
            days = _readings(found.groupdict())
            if days:
                return days.pop() if len(days) == 1 else None
    return None


def _readings(parts: dict[str, str]) -> set[date]:
    year = int(parts["year"])
    if "either" in parts:
        either, other = int(parts["either"]), int(parts["other"])
        pairs = [(either, other), (other, either)]
    else:
        month = MONTHS[parts["name"]] if "name" in parts else int(parts["month"])
        pairs = [(month, int(parts["day"]))]
    days = (valid_date(year, month, day) for month, day in pairs)
    return {day for day in days if day and year in _YEARS}


def valid_date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
