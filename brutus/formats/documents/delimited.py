"""CSV and TSV, as spreadsheets and scripts write them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from brutus.core.documents import Document
from brutus.core.errors import InputError
from brutus.core.settings.reading import MAX_DOCUMENT_BYTES, ReadSettings
from brutus.formats.documents.entries import (
    BadEntryError,
    Cut,
    Pending,
    RawEntry,
    Scanner,
    cut_entries,
)
from brutus.formats.documents.fields import check_columns, document_of, fold, text_columns

csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))

_SEPARATORS = ",;\t|"
LINES_ABOVE_HEADER = 30
_LONGEST_NAME = 4  # words
_NUMBERED = re.compile(r"_c\d+")
_NO_HEADER = (
    "no header names the text column; add one as the first row, or count the columns from 0 as "
    "Spark does, as in --text-field _c1"
)
_LINE_END = r"(?:\r\n?|\n)"
_SPARK_ESCAPE = re.compile(r'\\(["\\])')


class _Header(NamedTuple):
    line: int
    separator: str
    padded: bool  # a space follows each separator
    columns: list[str]

    def cells(self, row: str) -> list[str]:
        try:
            options = {"delimiter": self.separator, "skipinitialspace": self.padded}
            return next(csv.reader([row], strict=True, **options), [])  # type: ignore[arg-type]
        except csv.Error as error:
            if self.separator == "\t" and not re.search(_LINE_END, row):
                return row.split("\t")  # TSV is often written with no quoting at all
            raise BadEntryError(
                f"the row's quotes do not pair up ({error}); write a quote inside a cell as two"
            ) from error


class _Rows(Scanner):
    """Cuts at line ends outside quoted cells.

    Spark writes a quote inside a cell as `\"`, and spreadsheets as `""`. The last one that could
    be read only one way tells how to read those that could be either, such as `\",`.
    """

    def __init__(self, header: _Header) -> None:
        opening = rf'(?<=[{header.separator}\r\n]){" ?" * header.padded}"'
        self.outside = re.compile(rf"{_LINE_END}[\r\n]*|{opening}")
        end = rf"(?:[{header.separator}\r\n]|\Z)"
        self.inside = {
            False: re.compile(rf'""?|\\"(?!"|{end})'),
            True: re.compile(r'""?|\\["\\]'),
        }
        self.backslashes = False
        super().__init__(self.outside)

    def see(self, mark: str) -> Cut | None:
        if self.marks is self.outside:
            if mark[-1] != '"':
                return Cut.AROUND
        elif mark == '"':
            self.marks = self.outside
            return None
        else:
            self.backslashes = mark != '""'
        self.marks = self.inside[self.backslashes]
        return None

    def standard(self, raw: RawEntry) -> RawEntry:
        """The entry that was just cut, with its quotes doubled."""
        if not self.backslashes or "\\" not in raw.text:
            return raw
        text = _SPARK_ESCAPE.sub(lambda escape: '""' if escape[1] == '"' else "\\", raw.text)
        return RawEntry(raw.line, len(text), text)


def find_rows(
    chunks: Iterable[str], source: str, settings: ReadSettings, separator: str
) -> Iterator[Pending]:
    """`separator` is the one that the file's name suggests. The header may show another."""
    chunks = iter(chunks)
    head = next(chunks, "")
    top = re.split(_LINE_END, head, maxsplit=LINES_ABOVE_HEADER)
    if settings.text_field and all(map(_NUMBERED.fullmatch, settings.text_field)):
        header: _Header | None = _numbered_columns(head, separator)
    else:
        header = _find_header(top[:LINES_ABOVE_HEADER], separator, settings)
    if header is None:
        chunks = chain([head], chunks)
        if any(map(str.strip, chunks)):
            raise InputError(source, 1, _NO_HEADER)
        return
    try:
        check_columns(header.columns, settings)
    except BadEntryError as error:
        is_prose = any(len(column.split()) > _LONGEST_NAME for column in header.columns)
        raise InputError(
            source, header.line or 1, _NO_HEADER if is_prose else str(error)
        ) from error
    below, repeated = head, None
    if header.line:
        head += "\n" * (len(top) == header.line)
        below, repeated = re.split(_LINE_END, head, maxsplit=header.line)[-1], top[header.line - 1]
    rows = _Rows(header)
    found = map(rows.standard, cut_entries(chain(["\n" * header.line + below], chunks), rows))
    for raw in chain.from_iterable(_split_joined_rows(raw, header) for raw in found):
        blank = raw.size == len(raw.text) and not raw.text.strip(f" \t{header.separator}")
        if not blank and raw.text.lstrip("\ufeff") != repeated:
            yield Pending(raw.line, raw.size, partial(_decode, raw, header, source, settings))


def _numbered_columns(head: str, separator: str) -> _Header | None:
    rows = csv.reader(io.StringIO(head, newline=""), delimiter=separator, escapechar="\\")
    first = next(filter(None, rows), None)
    return _Header(0, separator, False, [f"_c{n}" for n in range(len(first))]) if first else None


def _find_header(top: list[str], suggested: str, settings: ReadSettings) -> _Header | None:
    """The first line with a cell that names the text, or else the line with the most cells."""
    names = text_columns(settings)
    readings = []
    for line, text in enumerate(top, 1):
        for separator in suggested + _SEPARATORS if text.strip() else "":
            padded = text.count(separator) == text.count(f"{separator} ") > 0
            columns = next(csv.reader([text], delimiter=separator, skipinitialspace=padded))
            readings.append(_Header(line, separator, padded, columns))
    named = [header for header in readings if names & set(map(fold, header.columns))]
    if named:
        return named[0]
    tables = [header for header in readings if sum(map(bool, header.columns)) > 1]
    return next(iter(tables + readings), None)


def _split_joined_rows(raw: RawEntry, header: _Header) -> Iterator[RawEntry]:
    """The rows that a stray quote joined, or else the entry as it is."""
    if ("\n" in raw.text or "\r" in raw.text) and _is_many_rows(raw.text, header):
        rows = re.split(_LINE_END, raw.text)
        yield from (RawEntry(line, len(row), row) for line, row in enumerate(rows, raw.line))
    else:
        yield raw


def _is_many_rows(text: str, header: _Header) -> bool:
    first, *others = filter(None, re.split(_LINE_END, text))
    separators = len(header.columns) - 1
    try:
        header.cells(text)
    except BadEntryError:
        return all(row.count(header.separator) >= separators for row in others)
    # In TSV with bare quotes, one may open in a row and another close rows later.
    if header.separator != "\t" or not 0 < separators == first.count("\t"):
        return False
    whole = [row for row in others if row.count("\t") == separators]
    filled = [row for row in whole if row[0] != "\t" or first[0] == "\t"]  # not just indented
    return 2 * len(filled) > len(others)


def _decode(
    raw: RawEntry, header: _Header, source: str, settings: ReadSettings, index: int
) -> Document:
    cells, width = header.cells(raw.whole()), len(header.columns)
    row = dict.fromkeys(header.columns) | dict(zip(header.columns, cells, strict=False))
    texts = text_columns(settings)
    if any(map(str.strip, cells[width:])) or texts & set(map(fold, header.columns[len(cells) :])):
        raise BadEntryError(
            f"the row has {len(cells)} cells and the header has {width}; put quotes round a cell "
            f"that holds {header.separator!r} or a line break"
        )
    return document_of(row, source, index, raw.line, settings)
