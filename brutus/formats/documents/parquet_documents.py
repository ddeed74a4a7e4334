"""Parquet files of articles."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from brutus.core.documents import Document
from brutus.core.errors import InputError
from brutus.core.settings.reading import MAX_DOCUMENT_BYTES, ReadSettings
from brutus.formats.compression import is_stream_failure
from brutus.formats.documents.entries import TOO_LARGE, BadEntryError, Pending
from brutus.formats.documents.fields import DEFAULT_FIELDS, check_columns, document_of, holds

_BATCH_ROWS = 16
_DICTIONARY_BATCH_ROWS = 4096  # each batch has its own copy of the dictionary
_BUFFER_BYTES = 2**20
# Arrow inflates a whole page at once, and the footer gives only each column's total.
_SAFE_BYTES = 2**27
_SAFE_VALUES = 2**24
_MOST_INFLATION = 100


class _RowGroup:
    """Reads forward to the rows that are asked for, and not at all if none is."""

    def __init__(
        self, stream: BinaryIO, metadata: pq.FileMetaData, number: int, columns: list[str]
    ) -> None:
        self._stream, self._metadata = stream, metadata
        self._number, self._columns = number, columns
        group = metadata.row_group(number)
        stored = [group.column(column) for column in range(group.num_columns)]
        self._stored = [s for s in stored if any(holds(c, s.path_in_schema) for c in columns)]
        self.rows = group.num_rows
        self.size = sum(column.total_uncompressed_size for column in self._stored)
        self._fault = None
        if any(map(self._inflates_too_far, self._stored)):
            self._fault = f"its row group inflates too far to be read safely: {TOO_LARGE}"
        self._batches = self._read()
        self._batch: Any = ()
        self._first = 0
        self._unexpanded: list[str] = []

    def row(self, number: int) -> dict[str, Any]:
        if self._fault:
            raise BadEntryError(self._fault)
        try:
            while number >= self._first + len(self._batch):
                self._first += len(self._batch)
                with _reading():
                    self._batch = next(self._batches)
        except BadEntryError as error:
            self._fault = str(error)
            raise
        row = self._batch.slice(number - self._first, 1)
        if self._unexpanded and sum(map(_expanded_size, row.columns)) > MAX_DOCUMENT_BYTES:
            raise BadEntryError(TOO_LARGE)
        with _reading():
            return row.to_pylist(maps_as_pydicts="lossy")[0]

    def _inflates_too_far(self, column: pq.ColumnChunkMetaData) -> bool:
        likely = _MOST_INFLATION * column.total_compressed_size
        most_bytes = max(_SAFE_BYTES, min(likely, MAX_DOCUMENT_BYTES * self.rows))
        most_values = self.rows + max(_SAFE_VALUES, likely)
        return column.total_uncompressed_size > most_bytes or column.num_values > most_values

    def _read(self) -> Iterator[pa.RecordBatch]:
        self._unexpanded = [c.path_in_schema for c in self._stored if self._repeats_too_much(c)]
        rows = _DICTIONARY_BATCH_ROWS if self._unexpanded else _BATCH_ROWS
        if any("DELTA_BYTE_ARRAY" in column.encodings for column in self._stored):
            rows = 1  # each of its values may repeat all of the one before
        for batch in self._open(rows, self._columns, self._unexpanded):
            yield batch.cast(pa.schema(map(_in_microseconds, batch.schema)), safe=False)

    def _repeats_too_much(self, column: pq.ColumnChunkMetaData) -> bool:
        """Whether a batch could fill memory with copies of the longest value in the dictionary."""
        copies = column.num_values - self.rows + _BATCH_ROWS
        if column.physical_type != "BYTE_ARRAY" or not column.has_dictionary_page:
            return False
        if copies * column.total_uncompressed_size <= _SAFE_BYTES:
            return False
        path = column.path_in_schema
        dictionaries = (
            leaf.dictionary
            for values in next(self._open(1, [path], [path])).columns
            for leaf in _leaves(values)
            if pa.types.is_dictionary(leaf.type)
        )
        longest = max((pc.max(pc.binary_length(d)).as_py() or 0 for d in dictionaries), default=0)
        return copies * longest > _SAFE_BYTES

    def _open(self, rows: int, columns: list[str], unexpanded: list[str]) -> Any:
        file = pq.ParquetFile(
            self._stream,
            metadata=self._metadata,
            read_dictionary=unexpanded,
            buffer_size=_BUFFER_BYTES,
            pre_buffer=False,
        )
        return file.iter_batches(rows, [self._number], columns, use_threads=False)


def _leaves(values: pa.Array) -> Iterator[pa.Array]:
    if pa.types.is_map(values.type):
        entries = values.offsets[0].as_py(), values.offsets[-1].as_py()
        yield from _leaves(values.values[slice(*entries)])
    elif pa.types.is_struct(values.type):
        for field in values.flatten():
            yield from _leaves(field)
    elif pa.types.is_nested(values.type):
        yield from _leaves(values.flatten())
    else:
        yield values


def _expanded_size(values: pa.Array) -> int:
    """The bytes that dictionary codes stand for."""
    return sum(
        pc.sum(pc.binary_length(leaf.dictionary).take(leaf.indices)).as_py() or 0
        for leaf in _leaves(values)
        if pa.types.is_dictionary(leaf.type)
    )


def _in_microseconds(field: pa.Field) -> pa.Field:
    """The field with no nanoseconds, which Arrow cannot turn into Python values without pandas."""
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
            file = pq.ParquetFile(stream)
            present = file.schema_arrow.names
        check_columns(present, settings)
    except BadEntryError as error:
        raise InputError(source, None, str(error)) from error
    columns = [c for c in present if any(name and holds(c, name) for name in [*named, *defaults])]
    for number in range(file.num_row_groups):
        group = _RowGroup(stream, file.metadata, number, columns)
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
        if is_stream_failure(error):
            raise
        cause = f"the Parquet data cannot be read ({str(error).strip()}); write or copy it again"
        raise BadEntryError(cause) from error
