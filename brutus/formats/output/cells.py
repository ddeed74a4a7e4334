"""Table cells as a person reads them, and CSV that is safe to open in a spreadsheet."""

import io
from collections.abc import Iterable
from typing import BinaryIO

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from brutus.text.markup import readable

LIST_SEPARATOR = "|"
FORMULA = r"\s*[=+\-@＝＋－＠]|[\t\r\n]"  # how a cell starts if a spreadsheet might run it


def readable_cells(column: pa.Array) -> pa.Array:
    """Each string on one line, without tags or character entities."""
    return pa.array([text and readable(text) for text in column.to_pylist()], pa.string())


def write_csv(batches: Iterable[pa.RecordBatch], schema: pa.Schema, stream: BinaryIO) -> None:
    """UTF-8. Lists are joined, maps are JSON, and a would-be formula follows an apostrophe."""
    names = _spreadsheet_cells(pa.array(schema.names, pa.string())).to_pylist()
    stream.write(",".join(map(_quoted_if_needed, names)).encode() + b"\n")
    for batch in batches:
        cells = pa.record_batch(list(map(_spreadsheet_cells, batch.columns)), schema.names)
        rows = io.BytesIO()  # Arrow would report a closed pipe as an error of its own
        pyarrow.csv.write_csv(cells, rows, pyarrow.csv.WriteOptions(include_header=False))
        stream.write(rows.getbuffer())


def _quoted_if_needed(name: str) -> str:
    return name if name.isidentifier() else '"' + name.replace('"', '""') + '"'


def _spreadsheet_cells(column: pa.Array) -> pa.Array:
    if pa.types.is_map(column.type):
        maps = [msgspec.json.encode(dict(pairs)) if pairs else None for pairs in column.to_pylist()]
        return pa.array(maps, pa.string())
    if pa.types.is_list(column.type):
        column = pc.binary_join(column, LIST_SEPARATOR)
    if pa.types.is_string(column.type):
        return _guarded(column)
    return column


def _guarded(column: pa.Array) -> pa.Array:
    formulas = pc.match_substring_regex(column, f"^(?:{FORMULA})")
    if not formulas.true_count:
        return column
    return pc.if_else(formulas, pc.binary_join_element_wise("'", column, ""), column)
