"""The table that analysts want: a row per proposition, with a column per role."""

import io
from collections.abc import Iterable
from typing import BinaryIO

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from brutus.core.records import PROPOSITION, RECORD
from brutus.formats.output.records import write_parquet

TABLE_FORMAT_VERSION = 1

ROLE_COLUMNS = {f"arg{n}": f"ARG{n}" for n in range(6)} | {"time": "ARGM-TMP", "place": "ARGM-LOC"}
TEXT_COLUMNS = frozenset({"meta", "text", *ROLE_COLUMNS})  # `meta` may hold a title or a lead

_OF_RECORD = [name for name in RECORD.names if name not in ("tokens", "propositions", "mentions")]
_OF_PROPOSITION = ["roleset", "voice", "negated", "modal"]
_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r\n])"

Indexes = NDArray[np.int64]


def table_schema(text: bool = True) -> pa.Schema:
    """The table's columns; without `text`, none that quotes the documents."""
    fields = [
        *map(RECORD.field, _OF_RECORD),
        pa.field("token", pa.int32()),
        pa.field("verb", pa.string()),
        *map(PROPOSITION.field, _OF_PROPOSITION),
        pa.field("parent_token", pa.int32()),
        pa.field("parent_verb", pa.string()),
    ]
    for name in ROLE_COLUMNS:
        fields += [pa.field(name, pa.string()), pa.field(f"{name}_heads", pa.list_(pa.string()))]
    return pa.schema(field for field in fields if text or field.name not in TEXT_COLUMNS)


def proposition_table(records: pa.RecordBatch, text: bool = True) -> pa.RecordBatch:
    """A row for each proposition of these records."""
    verbs, record_of_verb = _unnest(records["propositions"])
    arguments, verb_of_argument = _unnest(verbs.field("arguments"))
    lemmas = records["tokens"].flatten().field("lemma")
    first_token = _starts(records["tokens"])[record_of_verb]

    verb_at = np.zeros(len(lemmas), np.int64)
    verb_at[first_token + verbs.field("token").to_numpy()] = np.arange(len(verbs))
    parents = pc.take(verb_at, pc.add(verbs.field("parent"), first_token))

    columns = {name: records[name].take(record_of_verb) for name in _OF_RECORD}
    columns |= {name: verbs.field(name) for name in ["token", *_OF_PROPOSITION]}
    columns["verb"] = verbs.field("lemma")
    columns["parent_token"] = verbs.field("parent")
    columns["parent_verb"] = verbs.field("lemma").take(parents)
    for name, role in ROLE_COLUMNS.items():
        chosen = _fillers(arguments.field("role"), role, verb_of_argument)
        pieces, verb_of_piece = arguments.take(chosen), verb_of_argument[chosen]
        heads, piece_of_head = _unnest(pieces.field("heads"))
        verb_of_head = verb_of_piece[piece_of_head]
        head_lemmas = lemmas.take(first_token[verb_of_head] + heads.to_numpy())
        columns[name] = _joined(pieces, verb_of_piece, len(verbs))
        columns[f"{name}_heads"] = _nest(head_lemmas, verb_of_head, len(verbs))
    schema = table_schema(text)
    return pa.record_batch([columns[name] for name in schema.names], schema=schema)


def _fillers(roles: pa.Array, role: str, verb_of: Indexes) -> Indexes:
    """The arguments that fill a role. A relative pronoun counts only if it has no antecedent."""
    filled = np.flatnonzero(pc.is_in(roles, pa.array([role, f"C-{role}"])))
    pronouns = np.flatnonzero(pc.equal(roles, f"R-{role}"))
    return np.union1d(filled, pronouns[~np.isin(verb_of[pronouns], verb_of[filled])])


def _joined(pieces: pa.Array, verb_of: Indexes, verbs: int) -> pa.Array:
    """Each verb's pieces as one text: a space before a continuation, else a semicolon."""
    joints = pc.if_else(pc.starts_with(pieces.field("role"), "C-"), " ", "; ")
    joints = pc.if_else(np.diff(verb_of, prepend=-1) > 0, "", joints)
    texts = pc.binary_join_element_wise(joints, pieces.field("text").cast(pa.string()), "")
    return pc.binary_join(_nest(texts, verb_of, verbs), "")


def _lengths(lists: pa.Array) -> Indexes:
    return np.asarray(pc.list_value_length(lists).fill_null(0), np.int64)


def _starts(lists: pa.Array) -> Indexes:
    lengths = _lengths(lists)
    return np.cumsum(lengths) - lengths


def _unnest(lists: pa.Array) -> tuple[pa.Array, Indexes]:
    """The items of all the lists, and the list that each came from."""
    return lists.flatten(), np.repeat(np.arange(len(lists)), _lengths(lists))


def _nest(items: pa.Array, owners: Indexes, count: int) -> pa.Array:
    """A list for each of `count` owners, null for one with no items. `owners` is sorted."""
    offsets = np.searchsorted(owners, np.arange(count + 1)).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, items, mask=pa.array(np.diff(offsets) == 0))


def write_table_parquet(
    batches: Iterable[pa.RecordBatch], stream: BinaryIO, text: bool = True
) -> None:
    schema = table_schema(text).with_metadata({"brutus.table_format": str(TABLE_FORMAT_VERSION)})
    write_parquet((proposition_table(records, text) for records in batches), stream, schema)


def write_table_csv(batches: Iterable[pa.RecordBatch], stream: BinaryIO, text: bool = True) -> None:
    stream.write(",".join(table_schema(text).names).encode() + b"\n")
    for records in batches:
        table = proposition_table(records, text)
        cells = pa.record_batch([_cells(column) for column in table.columns], table.schema.names)
        rows = io.BytesIO()  # Arrow would report a closed pipe as an error of its own
        pyarrow.csv.write_csv(cells, rows, pyarrow.csv.WriteOptions(include_header=False))
        stream.write(rows.getvalue())


def _cells(column: pa.Array) -> pa.Array:
    """The column as a spreadsheet can hold it, with an apostrophe before a would-be formula."""
    if pa.types.is_map(column.type):
        maps = [msgspec.json.encode(dict(pairs)) if pairs else None for pairs in column.to_pylist()]
        return pa.array(maps, pa.string())
    if pa.types.is_list(column.type):
        column = pc.binary_join(column, "|")
    if pa.types.is_string(column.type):
        return pc.replace_substring_regex(column, _FORMULA, r"'\1", max_replacements=1)
    return column
