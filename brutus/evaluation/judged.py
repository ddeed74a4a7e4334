"""The precision of a sample that a person has judged."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

from brutus.core.errors import InputError, SettingsError
from brutus.core.versions import check_version
from brutus.evaluation.samples import KEY_COLUMNS, SAMPLE_FORMAT_VERSION
from brutus.formats.sheets import SheetRow, column_key, read_sheet

CONFIDENCE_LEVEL = 0.95

_VERDICTS: dict[str, bool | None] = {
    **dict.fromkeys(["yes", "y", "true", "1", "right", "correct", "ok", "✓", "✔", "✅"], True),
    **dict.fromkeys(["no", "n", "false", "0", "wrong", "incorrect", "✗", "✘", "❌"], False),
    **dict.fromkeys(["", "?", "-", "n/a", "na", "#n/a", "unsure", "skip"], None),
}
_UNKNOWN = "(unknown)"
_MOST_GROUPS_PRINTED = 40


def evaluate_judged(uri: str, by: Sequence[str] = ()) -> dict[str, Any]:
    """Precision overall, by year, by source, and by each of the columns `by`."""
    # Only a few plain cells count, so a spreadsheet's own encoding of the sentences does no harm.
    rows = read_sheet(uri, ["right"], errors="replace")
    if rows and (version := _whole_number(rows[0].cells.get("sample_format", ""))).isdecimal():
        check_version(uri, int(version), SAMPLE_FORMAT_VERSION)
    verdicts = _verdicts(rows, uri)
    judged = [(row, verdict) for row, verdict in verdicts if verdict is not None]
    if not judged:
        raise InputError(uri, None, "no row is judged; put yes or no in the column `right`")
    columns = rows[0].cells
    if missing := [name for name in by if column_key(name) not in columns]:
        raise SettingsError(f"--by {missing[0]}: {uri} has only {', '.join(filter(None, columns))}")
    report = {
        "rows": len(verdicts),
        "confidence_level": CONFIDENCE_LEVEL,
        "overall": _precision([verdict for _, verdict in judged]),
    }
    groupings = {}
    for column in dict.fromkeys(["year", "source", *map(column_key, by)]):
        if column in columns:
            groups = defaultdict(list)
            for row, verdict in judged:
                groups[_group(row.cells[column], column)].append(verdict)
            groupings[column] = {name: _precision(groups[name]) for name in sorted(groups)}
    return report | {"by": groupings}


def _verdicts(rows: list[SheetRow], uri: str) -> list[tuple[SheetRow, bool | None]]:
    """Each proposition's verdict. One that was pasted in twice counts once."""
    found: dict[object, tuple[SheetRow, bool | None]] = {}
    for row in rows:
        answer = _whole_number(row.cells["right"].casefold().strip(".!'\ufe0f "))
        if answer not in _VERDICTS:
            cause = f"`right` is {row.cells['right']!r}; write yes or no, or leave it empty"
            raise InputError(uri, row.line, cause)
        verdict = _VERDICTS[answer]
        cells = tuple(row.cells.get(name) for name in KEY_COLUMNS)
        key = cells if all(cells) else row.line
        first, earlier = found.get(key, (row, None))
        if {earlier, verdict} == {True, False}:
            cause = f"this repeats line {first.line} with the other answer; delete one of them"
            raise InputError(uri, row.line, cause)
        if earlier is None:
            found[key] = row, verdict
    return list(found.values())


def _whole_number(cell: str) -> str:
    """2024 where a spreadsheet wrote 2024.0 or 2,024."""
    number = re.fullmatch(r"(\d)(?:[\s,.'’]?(\d{3}))?(?:[.,]0{1,2})?", cell)
    return "".join(number.groups("")) if number else cell


def _group(cell: str, column: str) -> str:
    return (_whole_number(cell) if column == "year" else " ".join(cell.split())) or _UNKNOWN


def _precision(verdicts: list[bool]) -> dict[str, float]:
    """The share that is right, with its Wilson score interval, which holds for few rows too."""
    count, right = len(verdicts), sum(verdicts)
    z = NormalDist().inv_cdf((1 + CONFIDENCE_LEVEL) / 2)
    middle = (right + z**2 / 2) / (count + z**2)
    margin = z * math.sqrt(right * (count - right) / count + z**2 / 4) / (count + z**2)
    low, high = max(0.0, middle - margin), min(1.0, middle + margin)
    return {"judged": count, "right": right, "precision": right / count, "low": low, "high": high}


def format_judged(report: dict[str, Any]) -> str:
    lines = [("all", report["overall"])]
    notes = []
    for column, groups in report["by"].items():
        largest = set(
            sorted(groups, key=lambda name: -groups[name]["judged"])[:_MOST_GROUPS_PRINTED]
        )
        lines += [(f"{column} {name}", group) for name, group in groups.items() if name in largest]
        if len(groups) > len(largest):
            notes.append(f"{len(groups) - len(largest)} smaller groups by {column} are in --json.")
    if unjudged := report["rows"] - report["overall"]["judged"]:
        notes.append(f"Not judged, and left out: {unjudged:,} of {report['rows']:,} rows.")
    table = [
        f"{group['judged']:>6}  {group['right']:>5}  {group['precision']:>9.1%}  "
        f"{group['low']:>6.1%} to {group['high']:>6.1%}  {''.join(filter(str.isprintable, name))}"
        for name, group in lines
    ]
    header = f"judged  right  precision  {f'{CONFIDENCE_LEVEL:.0%} interval':>16}  rows"
    return "\n".join([header, *table, *notes])
