"""CSV and TSV, as spreadsheets and scripts write them."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from brutus.core.documents import Document
from brutus.core.errors import InputError
from brutus.core.settings.reading import MAX_DOCUMENT_BYTES, ReadSettings
from brutus.formats.documents.entries import BadEntryError, Cut, Frame, Pending, Scanner, frames
from brutus.formats.documents.fields import check_columns, document_of, fold, text_columns

csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 30
_LINE_END = r"(?:\r\n?|\n)"
_IN_QUOTES = re.compile(r'""?')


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
            if self.separator == "\t" and "\n" not in row:
                return row.split("\t")  # TSV is often written with no quoting at all
            raise BadEntryError(
                f"the row's quotes do not pair up ({error}); write a quote inside a cell as two"
            ) from error


class _Rows(Scanner):
    """Cuts at line ends outside quoted cells."""

    def __init__(self, header: _Header) -> None:
        opening = rf'(?<=[{header.separator}\r\n]){" ?" * header.padded}"'
        self.outside = re.compile(rf"{_LINE_END}[\r\n]*|{opening}")
        super().__init__(self.outside)

    def see(self, mark: str) -> Cut | None:
        if mark[-1] != '"':
            return Cut.AROUND
        if mark != '""':
            self.marks = self.outside if self.marks is _IN_QUOTES else _IN_QUOTES
        return None


def find_rows(
    chunks: Iterable[str], source: str, settings: ReadSettings, separator: str
) -> Iterator[Pending]:
    """`separator` is the one that the file's name suggests. The header has the last word."""
    chunks = iter(chunks)
    head = next(chunks, "")
    top = re.split(_LINE_END, head, maxsplit=_LINES_ABOVE_HEADER)
    header = _find_header(top[:_LINES_ABOVE_HEADER], separator, settings)
    if header is None:
        chunks = chain([head], chunks)
        if any(map(str.strip, chunks)):
            raise InputError(source, 1, "no header names the columns; add one as the first row")
        return
    try:
        check_columns(header.columns, settings)
    except BadEntryError as error:
        raise InputError(source, header.line, str(error)) from error
    *_, below = re.split(_LINE_END, head + "\n" * (len(top) == header.line), maxsplit=header.line)
    found = frames(chain(["\n" * header.line + below], chunks), _Rows(header))
    for frame in chain.from_iterable(_untangle(frame, header) for frame in found):
        blank = frame.size == len(frame.text) and not frame.text.strip(f" \t{header.separator}")
        if not blank and frame.text.lstrip("\ufeff") != top[header.line - 1]:
            yield Pending(frame.line, frame.size, partial(_decode, frame, header, source, settings))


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


def _untangle(frame: Frame, header: _Header) -> Iterator[Frame]:
    """The rows that a stray quote joined, so that only its own row is lost."""
    if "\n" in frame.text:
        try:
            header.cells(frame.text)
        except BadEntryError:
            rows = re.split(_LINE_END, frame.text)
            separators = len(header.columns) - 1
            if all(
                row.count(header.separator) >= separators for row in islice(rows, 1, None) if row
            ):
                yield from (Frame(line, len(row), row) for line, row in enumerate(rows, frame.line))
                return
    yield frame


def _decode(
    frame: Frame, header: _Header, source: str, settings: ReadSettings, index: int
) -> Document:
    cells, width = header.cells(frame.whole()), len(header.columns)
    row = dict.fromkeys(header.columns) | dict(zip(header.columns, cells, strict=False))
    texts = text_columns(settings)
    if any(map(str.strip, cells[width:])) or texts & set(map(fold, header.columns[len(cells) :])):
        raise BadEntryError(
            f"the row has {len(cells)} cells and the header has {width}; put quotes round a cell "
            f"that holds {header.separator!r} or a line break"
        )
    return document_of(row, source, index, frame.line, settings)
