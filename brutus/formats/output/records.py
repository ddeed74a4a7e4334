"""Stored records, as Parquet and as JSON Lines."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

import msgspec
import pyarrow as pa

from brutus.core.errors import InputError
from brutus.core.records import PROPOSITION, RECORD, RECORD_FORMAT_VERSION, REQUIRED_FIELDS

VERSION_KEY = b"brutus.record_format"

_VERSIONED = RECORD.with_metadata({VERSION_KEY: str(RECORD_FORMAT_VERSION)})
_ROW_GROUP_BYTES = 2**25
_BYTES_AS_PYTHON = 2**21  # as Python objects, records are ten times their size in Arrow
_BATCH_ROWS = 1024
_FIELDS = frozenset(REQUIRED_FIELDS)


def record_dicts(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    """The rows as plain Python, with `meta` as a dictionary."""
    rows: list[dict[str, Any]] = batch.to_pylist()
    for row in rows:
        row["meta"] = dict(row["meta"] or ())
    return rows


def write_jsonl(batches: Iterable[pa.RecordBatch], stream: BinaryIO) -> None:
    encoder = msgspec.json.Encoder()
    for batch in batches:
        rows = max(1, len(batch) * _BYTES_AS_PYTHON // max(batch.nbytes, 1))
        for first in range(0, len(batch), rows):
            stream.write(encoder.encode_lines(record_dicts(batch.slice(first, rows))))


def write_parquet(
    batches: Iterable[pa.RecordBatch], stream: BinaryIO, schema: pa.Schema = _VERSIONED
) -> None:
    import pyarrow.parquet as pq  # slow to import

    with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        group: list[pa.RecordBatch] = []
        size = 0
        for batch in batches:
            group.append(batch)
            size += batch.nbytes
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


def read_records(stream: BinaryIO, source: str) -> Iterator[pa.RecordBatch]:
    """Parquet or JSON Lines, upgraded to today's schema. Parquet needs a stream that can seek."""
    magic = stream.read(4)
    if magic == b"PAR1":
        return _read_parquet(stream, source)
    return _read_jsonl(chain([magic + stream.readline()], stream), source)


def upgrade_records(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Records of any format in today's schema: missing fields are null, and `kind` is `verb`."""
    columns = {
        field.name: batch[field.name].cast(field.type)
        if field.name in batch.schema.names
        else pa.nulls(len(batch), field.type)
        for field in RECORD
    }
    lists = columns["propositions"]
    if lists.values.field("kind").null_count:
        fields = dict(zip(PROPOSITION.names, lists.values.flatten(), strict=True))
        fields["kind"] = fields["kind"].fill_null("verb")
        values = pa.StructArray.from_arrays(fields.values(), fields=list(PROPOSITION))
        columns["propositions"] = pa.ListArray.from_arrays(lists.offsets, values)
    return pa.record_batch(columns, RECORD)


def _read_parquet(stream: BinaryIO, source: str) -> Iterator[pa.RecordBatch]:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(stream)
        version = int((file.schema_arrow.metadata or {}).get(VERSION_KEY, RECORD_FORMAT_VERSION))
        if version > RECORD_FORMAT_VERSION:
            cause = f"its records are in format {version}, from a newer Brutus; upgrade to read it"
            raise InputError(source, None, cause)
        _check_fields(file.schema_arrow.names, source, None)
        for batch in file.iter_batches(_BATCH_ROWS, columns=RECORD.names):
            yield upgrade_records(batch)
    except pa.ArrowException as error:
        raise InputError(source, None, f"these are not whole Brutus records: {error}") from error


def _read_jsonl(lines: Iterable[bytes], source: str) -> Iterator[pa.RecordBatch]:
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    while some := list(islice(numbered, _BATCH_ROWS)):
        rows = []
        try:
            for number, line in some:
                rows.append(msgspec.json.decode(line.removeprefix(b"\xef\xbb\xbf"), type=dict))
                _check_fields(rows[-1], source, number)
            yield upgrade_records(pa.RecordBatch.from_pylist(rows, RECORD))
        except (msgspec.DecodeError, UnicodeError, pa.ArrowException) as error:
            place = number if len(rows) < len(some) else None
            raise InputError(source, place, f"this is not a Brutus record: {error}") from error


def _check_fields(names: Iterable[str], source: str, line: int | None) -> None:
    if missing := _FIELDS.difference(names):
        cause = f"this is not Brutus's output, as it lacks {', '.join(sorted(missing))}"
        raise InputError(source, line, f"{cause}; label the documents first")
