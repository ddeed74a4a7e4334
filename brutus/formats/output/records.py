"""Stored records, as Parquet and as JSON Lines."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import Any, BinaryIO

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brutus.core.errors import InputError
from brutus.core.records import RECORD, RECORD_FORMAT_VERSION, REQUIRED_FIELDS
from brutus.core.versions import check_version
from brutus.formats.output.nested import (
    Indexes,
    bounded_slices,
    lengths,
    unnest,
    with_fields,
    with_items,
)

VERSION_KEY = b"brutus.record_format"

_VERSIONED = RECORD.with_metadata({VERSION_KEY: str(RECORD_FORMAT_VERSION)})
_ROW_GROUP_BYTES = 2**24
_BATCH_BYTES = 2**22  # in Arrow or in JSON; as Python objects, records take ten times as much
_BYTES_PER_TOKEN = 100  # in Arrow, with its share of the propositions
_BYTES_PER_ROW = 100  # of numbers and offsets
_MOST_ROWS = 2048
_LONGEST_LINE_FOR_ARROW = 2**19  # its JSON parser is twice as fast, but fails at a megabyte


def record_dicts(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    """The rows as plain Python, with `meta` as a dictionary."""
    rows: list[dict[str, Any]] = msgspec.to_builtins(_values(batch.to_struct_array()))
    return rows


def small_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """The same records, a few megabytes at a time however large a document is."""
    for batch in batches:
        if batch.get_total_buffer_size() <= _BATCH_BYTES:
            yield batch
        else:
            sizes = document_sizes(batch) + lengths(batch["tokens"]) * _BYTES_PER_TOKEN
            sizes += np.asarray(pc.binary_length(batch["text"]).fill_null(0))
            yield from (batch[run] for run in bounded_slices(sizes, _BATCH_BYTES))


def document_sizes(records: pa.RecordBatch) -> Indexes:
    """The bytes that each record spends on its document's id, date and kept fields."""
    offsets = records["meta"].offsets.to_numpy()
    values = records["meta"].items[offsets[0] : offsets[-1]]
    sizes = [pc.binary_length(records[name]).fill_null(0) for name in ("source", "doc_id", "date")]
    kept = np.append(0, np.cumsum(pc.binary_length(values).fill_null(0)))
    total: Indexes = np.sum(sizes, 0) + np.diff(kept[offsets - offsets[0]]) + _BYTES_PER_ROW
    return total


def write_jsonl(batches: Iterable[pa.RecordBatch], stream: BinaryIO) -> None:
    encoder = msgspec.json.Encoder()
    for batch in small_batches(batches):
        stream.write(encoder.encode_lines(_values(batch.to_struct_array())))


def write_parquet(
    batches: Iterable[pa.RecordBatch], stream: BinaryIO, schema: pa.Schema = _VERSIONED
) -> None:
    """Records, or with another `schema`, batches of a few megabytes each."""
    import pyarrow.parquet as pq  # slow to import

    with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        group: list[pa.RecordBatch] = []
        size = 0
        for batch in small_batches(batches) if schema.equals(RECORD) else batches:
            group.append(batch)
            size += batch.nbytes
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


def _values(array: pa.Array) -> list[Any]:
    """As `to_pylist`, but several times as fast: a column at a time, into msgspec's structs."""
    if pa.types.is_struct(array.type):
        values = list(map(_struct_class(array.type), *map(_values, array.flatten()), strict=True))
    elif pa.types.is_list(array.type) or pa.types.is_map(array.type):
        offsets = array.offsets.to_numpy()
        inner = array.values[offsets[0] : offsets[-1]] if len(array) else array.values[:0]
        bounds = pairwise((offsets - offsets[:1]).tolist())
        if pa.types.is_map(array.type):
            pairs = list(zip(*map(_values, inner.flatten()), strict=True))
            values = [dict(pairs[start:end]) for start, end in bounds]
        else:
            items = _values(inner)
            values = [items[start:end] for start, end in bounds]
    else:
        return array.to_pylist()  # type: ignore[no-any-return]
    if array.null_count and not pa.types.is_map(array.type):
        valid = array.is_valid().to_pylist()
        return [value if is_valid else None for value, is_valid in zip(values, valid, strict=True)]
    return values


@cache
def _struct_class(kind: pa.StructType) -> Any:
    return msgspec.defstruct("Fields", [field.name for field in kind], gc=False)


def read_records(
    stream: BinaryIO, source: str, columns: Sequence[str] | None = None
) -> Iterator[pa.RecordBatch]:
    """Parquet or JSON Lines, upgraded to today's schema. Parquet needs a stream that can seek."""
    schema = RECORD if columns is None else pa.schema(map(RECORD.field, columns))
    magic = stream.read(4)
    if magic == b"PAR1":
        batches = _read_parquet(stream, source, schema)
    else:
        batches = _read_jsonl(chain([magic + stream.readline()], stream), source, schema)
    try:
        yield from (upgrade_records(batch, schema) for batch in batches)
    except (pa.ArrowException, msgspec.DecodeError, UnicodeError, OverflowError) as error:
        raise InputError(source, None, f"these are not whole Brutus records: {error}") from error


def upgrade_records(batch: pa.RecordBatch, schema: pa.Schema = RECORD) -> pa.RecordBatch:
    """Records of any format in today's schema: missing fields are null, and `kind` is `verb`."""
    columns = {
        field.name: batch[field.name].cast(field.type)
        if field.name in batch.schema.names
        else pa.nulls(len(batch), field.type)
        for field in schema
    }
    if (lists := columns.get("propositions")) and lists.values.field("kind").null_count:
        propositions, owners = unnest(lists)
        verbs = with_fields(propositions, kind=propositions.field("kind").fill_null("verb"))
        columns["propositions"] = with_items(lists, verbs, owners)
    return pa.record_batch(columns, schema)


def _read_parquet(stream: BinaryIO, source: str, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(stream)
    version = int((file.schema_arrow.metadata or {}).get(VERSION_KEY, RECORD_FORMAT_VERSION))
    check_version(source, version, RECORD_FORMAT_VERSION)
    _check_fields(file.schema_arrow.names, source, None)
    for group in range(file.num_row_groups):  # asked for several, Arrow buffers them all
        yield from file.iter_batches(_MOST_ROWS, [group], schema.names)


def _read_jsonl(lines: Iterable[bytes], source: str, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    """Each line is checked by itself, so that an error names it. Arrow then parses many at once."""
    fields_of = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
    meta_of = msgspec.json.Decoder(dict[str, str | None] | None).decode
    checked: list[bytes] = []
    metas: list[dict[str, str | None] | None] = []
    size = 0
    for number, line in enumerate(lines, 1):
        if line.isspace() or not line:
            continue
        checked.append(line.removeprefix(b"\xef\xbb\xbf"))
        try:
            fields = fields_of(checked[-1])
            _check_fields(fields, source, number)
            metas.append(meta_of(fields["meta"]))
        except (msgspec.DecodeError, UnicodeError) as error:
            raise InputError(source, number, f"this is not a Brutus record: {error}") from error
        size += len(line)
        if size >= _BATCH_BYTES:
            yield _parse_lines(checked, metas, schema)
            checked, metas, size = [], [], 0
    if checked:
        yield _parse_lines(checked, metas, schema)


def _parse_lines(lines: list[bytes], metas: list[Any], schema: pa.Schema) -> pa.RecordBatch:
    import pyarrow.json

    if max(map(len, lines)) > _LONGEST_LINE_FOR_ARROW:
        return pa.RecordBatch.from_pylist(list(map(msgspec.json.decode, lines)), schema)
    columns = {"meta": pa.array(metas, RECORD.field("meta").type)}  # Arrow's parser has no maps
    if others := [field for field in schema if field.name != "meta"]:
        data = b"".join(lines)
        table = pyarrow.json.read_json(
            pa.BufferReader(data),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(data) + 1),
            pyarrow.json.ParseOptions(pa.schema(others), unexpected_field_behavior="ignore"),
        )
        table.validate(full=True)  # the parser lets bytes that are not UTF-8 through
        columns |= {name: table[name].combine_chunks() for name in table.column_names}
    return pa.record_batch(columns)


def _check_fields(names: Iterable[str], source: str, line: int | None) -> None:
    if missing := set(REQUIRED_FIELDS).difference(names):
        cause = f"this is not Brutus's output, as it lacks {', '.join(sorted(missing))}"
        raise InputError(source, line, f"{cause}; label the documents first")
