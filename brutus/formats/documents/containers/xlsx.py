"""Excel workbooks, in which a row below the header is a document."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from functools import partial
from itertools import chain, islice
from typing import Any, BinaryIO

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from brutus.core.errors import BrutusError, InputError
from brutus.core.settings.reading import ReadSettings
from brutus.formats.compression import is_stream_failure
from brutus.formats.documents.delimited import LINES_ABOVE_HEADER
from brutus.formats.documents.entries import BadEntryError, Pending
from brutus.formats.documents.fields import check_columns, document_of, fold, text_columns

_MAX_ROWS = 2**20  # as in Excel


def find_xlsx(stream: BinaryIO, source: str, settings: ReadSettings) -> Iterator[Pending]:
    """The rows of every visible sheet that has the text column."""
    with _reading(source):
        sheets = load_workbook(stream, read_only=True, data_only=True, keep_links=False).worksheets
    names, found, widest = text_columns(settings), False, list[str]()
    for sheet in (sheet for sheet in sheets if sheet.sheet_state == "visible"):
        rows = _rows(sheet, source)
        for line, cells in islice(rows, LINES_ABOVE_HEADER):
            columns = ["" if cell is None else str(cell) for cell in cells]
            widest = max(widest, list(filter(None, columns)), key=len)
            if names.intersection(map(fold, columns)):
                _check(columns, source, line, settings)
                found = True
                yield from _find_below(columns, rows, source, settings)
                break
    if widest and not found:
        _check(widest, source, None, settings)


def _check(columns: Sequence[str], source: str, line: int | None, settings: ReadSettings) -> None:
    try:
        check_columns(columns, settings)
    except BadEntryError as error:
        raise InputError(source, line, str(error)) from error


def _find_below(
    columns: list[str], rows: Iterator[tuple[int, list[Any]]], source: str, settings: ReadSettings
) -> Iterator[Pending]:
    texts = text_columns(settings)
    for line, cells in rows:
        if [cell or "" for cell in cells] != columns:
            row = dict(zip(columns, chain(cells, [None] * len(columns)), strict=False))
            row |= {name: str(row[name] or "") for name in row if fold(name) in texts}
            size = sum(len(cell) for cell in cells if isinstance(cell, str))
            yield Pending(
                line, size, partial(document_of, row, source, line=line, settings=settings)
            )


def _rows(sheet: Any, source: str) -> Iterator[tuple[int, list[Any]]]:
    """The rows that are not empty, with their numbers."""
    sheet.reset_dimensions()  # programs write wrong ones
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    while True:
        with _reading(source):
            line, cells = next((row for row in rows if row[1] or row[0] > _MAX_ROWS), (0, ()))
        if not line:
            return
        if line > _MAX_ROWS:
            raise InputError(source, None, "a sheet has more rows than Excel allows; save it again")
        if cells.count(None) < len(cells) and any(values := list(map(_value, cells))):
            yield line, values


def _value(cell: Any) -> Any:
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date()  # Excel has no type for a date without a time
    if isinstance(cell, str):
        return (unescape(cell) if "_x" in cell else cell) if cell.strip() else None
    return cell


@contextmanager
def _reading(source: str) -> Iterator[None]:
    """For a damaged workbook the library raises errors of every kind."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it drops
            yield
    except Exception as error:
        if isinstance(error, BrutusError) or is_stream_failure(error):
            raise
        cause = f"the XLSX file is damaged ({str(error)[:200]}); save it again, or as CSV"
        raise InputError(source, None, cause) from error
