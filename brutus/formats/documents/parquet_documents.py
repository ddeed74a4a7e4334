"""Parquet files of articles."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from brutus.core.documents import Document
from brutus.core.errors import InputError
from brutus.core.settings.reading import MAX_DOCUMENT_BYTES, ReadSettings
from brutus.formats.documents.entries import TOO_LARGE, BadEntryError, Pending
from brutus.formats.documents.fields import DEFAULT_FIELDS, check_columns, document_of, holds

_BATCH_ROWS = 16
_BUFFER_BYTES = 2**20
# Arrow inflates a whole page at once, and the footer gives only each column's total.
_SAFE_COLUMN_BYTES = 2**28
_MOST_INFLATION = 100


class _RowGroup:
    """Reads forward to the rows that are asked for, and not at all if none is."""

    def __init__(self, file: pq.ParquetFile, number: int, columns: list[str]) -> None:
        group = file.metadata.row_group(number)
        stored = [group.column(column) for column in range(group.num_columns)]
        needed = [each for each in stored if any(holds(c, each.path_in_schema) for c in columns)]
        self.rows = group.num_rows
        self.size = sum(column.total_uncompressed_size for column in needed)
        self._fault = None
        for column in needed:
            expected = min(
                _MOST_INFLATION * column.total_compressed_size, MAX_DOCUMENT_BYTES * self.rows
            )
            if column.total_uncompressed_size > max(_SAFE_COLUMN_BYTES, expected):
                self._fault = f"its row group inflates too far to be read safely: {TOO_LARGE}"
        self._batches = file.iter_batches(_BATCH_ROWS, [number], columns, use_threads=False)
        self._batch: Any = ()
        self._first = 0

    def row(self, number: int) -> dict[str, Any]:
        if self._fault:
            raise BadEntryError(self._fault)
        try:
            with _reading():
                while number >= self._first + len(self._batch):
                    self._first += len(self._batch)
                    batch = next(self._batches)
                    schema = pa.schema(map(_in_microseconds, batch.schema))
                    self._batch = batch.cast(schema, safe=False)
        except BadEntryError as error:
            self._fault = str(error)
            raise
        with _reading():
            row = self._batch.slice(number - self._first, 1)
            return row.to_pylist(maps_as_pydicts="lossy")[0]


def _in_microseconds(field: pa.Field) -> pa.Field:
    """Python's times stop there, and Arrow needs pandas for finer ones."""
    kind = field.type
    if pa.types.is_struct(kind):
        kind = pa.struct(map(_in_microseconds, kind))
    elif pa.types.is_map(kind):
        kind = pa.map_(_in_microseconds(kind.key_field), _in_microseconds(kind.item_field))
    elif isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        kind = pa.large_list(_in_microseconds(kind.value_field))
    elif pa.types.is_timestamp(kind) and kind.unit == "ns":
        kind = pa.timestamp("us", kind.tz)
    else:
        kind = {pa.duration("ns"): pa.duration("us"), pa.time64("ns"): pa.time64("us")}.get(
            kind, kind
        )
    return field.with_type(kind)


def find_parquet(stream: BinaryIO, source: str, settings: ReadSettings) -> Iterator[Pending]:
    named = [*settings.text_field, *settings.keep, settings.id_field, settings.date_field]
    defaults = [name for name in DEFAULT_FIELDS if not (settings.text_field and "text" in name)]
    try:
        with _reading():
            file = pq.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            present = file.schema_arrow.names
        check_columns(present, settings)
    except BadEntryError as error:
        raise InputError(source, None, str(error)) from error
    columns = [c for c in present if any(name and holds(c, name) for name in [*named, *defaults])]
    for number in range(file.num_row_groups):
        group = _RowGroup(file, number, columns)
        for row in range(group.rows):
            decode = partial(_decode, group, row, source, settings)
            yield Pending(None, group.size // group.rows, decode)


def _decode(
    group: _RowGroup, row: int, source: str, settings: ReadSettings, index: int
) -> Document:
    return document_of(group.row(row), source, index, None, settings)


@contextmanager
def _reading() -> Iterator[None]:
    """Tell damage from a failure of the stream, whose own errors Arrow raises unchanged."""
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError, StopIteration) as error:
        from_stream = isinstance(error, OSError) and (type(error) is not OSError or error.errno)
        if from_stream or isinstance(error, MemoryError):
            raise
        cause = f"the Parquet data cannot be read ({str(error).strip()}); write or copy it again"
        raise BadEntryError(cause) from error
