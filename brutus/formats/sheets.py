"""A small table that a person kept in a spreadsheet, however the spreadsheet saved it."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from brutus import storage
from brutus.core.errors import InputError

MAX_SHEET_BYTES = 2**26

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls

_Grid = Iterator[tuple[int, list[str]]]  # each row's line and its cells


class SheetRow(NamedTuple):
    line: int
    cells: dict[str, str]  # stripped, by `column_key`


def column_key(header: str) -> str:
    """`doc_id` for "Doc ID" and "doc-id:"."""
    return re.sub(r"[\W_]+", "_", header.casefold()).strip("_")


def read_sheet(uri: str, required: Sequence[str], errors: str = "strict") -> list[SheetRow]:
    """The rows under the first header that has the `required` columns, without the empty ones.

    `errors` is as in `bytes.decode`.
    """
    file = storage.stat(uri)
    if file is None:
        raise InputError(uri, None, "no file is there; check the path")
    if file.size > MAX_SHEET_BYTES:
        raise InputError(uri, None, f"a sheet may have {MAX_SHEET_BYTES >> 20} MB at most")
    data = storage.read_bytes(uri)
    is_workbook = data.startswith(_WORKBOOK_MAGIC)
    for grid in _worksheets(data, uri) if is_workbook else _delimited(data, uri, errors):
        if header := _find_header(grid, required):
            line, columns = header
            if twice := [name for name in required if columns.count(name) > 1]:
                raise InputError(uri, line, f"two columns are named {twice[0]}; rename one")
            return list(_rows(grid, columns, uri))
    names = " and ".join(f"`{name}`" for name in required)
    raise InputError(uri, None, f"no header row has {names}; add one above the first row")


def _find_header(grid: _Grid, required: Sequence[str]) -> tuple[int, list[str]] | None:
    with suppress(InputError):  # with the wrong separator, quotes do not pair up
        for line, cells in islice(grid, _ROWS_ABOVE_HEADER):
            columns = [column_key(cell) for cell in cells]
            if set(required) <= set(columns):
                return line, columns
    return None


def _rows(grid: _Grid, columns: list[str], uri: str) -> Iterator[SheetRow]:
    for line, row in grid:
        cells = [cell.strip() for cell in row]
        if any(cells[len(columns) :]):
            cause = f"the row has {len(cells)} cells and the header has {len(columns)}"
            raise InputError(uri, line, f"{cause}; put quotes round a cell with a separator in it")
        if any(cells) and [column_key(cell) for cell in cells] != columns:
            named = dict(zip(columns, cells, strict=False))
            yield SheetRow(line, dict.fromkeys(columns, "") | named)


def _delimited(data: bytes, uri: str, errors: str) -> Iterator[_Grid]:
    """The text as each separator would split it."""
    try:
        text = data.decode(json.detect_encoding(data), errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(uri, line, 'this is not UTF-8; save it as "CSV UTF-8"') from error
    for separator in _SEPARATORS:
        yield _split(text, separator, uri)


def _split(text: str, separator: str, uri: str) -> _Grid:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(uri, line, f"the row's quotes do not pair up ({error})") from error


def _worksheets(data: bytes, uri: str) -> Iterator[_Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
            yield enumerate(([_cell_text(cell) for cell in row] for row in rows), 1)
    except CalamineError as error:
        raise InputError(uri, None, f"this is no workbook ({error}); save it as CSV") from error


def _cell_text(value: object) -> str:
    """A workbook stores 2024 as 2024.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
