"""The tables that analysts want: a row per proposition, or a row per argument."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brutus.core.errors import SettingsError
from brutus.core.records import ARGUMENT, PROPOSITION, RECORD
from brutus.formats.output.cells import readable_cells
from brutus.formats.output.nested import Indexes, bounded_slices, nest, starts, unnest
from brutus.formats.output.records import document_sizes

TABLE_FORMAT_VERSION = 2

TableName = Literal["propositions", "arguments"]
Columns = dict[str, pa.Array]

NUMBERED_ROLES = {f"arg{n}": f"ARG{n}" for n in range(6)}
ROLE_COLUMNS = NUMBERED_ROLES | {"time": "ARGM-TMP", "place": "ARGM-LOC"}
# `meta` may hold a title or a lead.
_QUOTING = frozenset({"meta", "text", "sentence_text", "speaker", *ROLE_COLUMNS})
_BATCH_BYTES = 2**23
_STRINGS = pa.list_(pa.string())


def _fields(kind: pa.Schema | pa.StructType, names: str) -> list[pa.Field]:
    return [kind.field(name) for name in names.split()]


_OF_SENTENCE = _fields(RECORD, "source doc_index doc_id doc_hash date meta section sentence")
_OF_PREDICATE = [
    ("token", pa.int32()),
    ("verb", pa.string()),
    *_fields(PROPOSITION, "roleset voice negated modal"),
    ("parent_token", pa.int32()),
    ("parent_verb", pa.string()),
]
_OF_EVENT = [
    (name, pa.string())
    for name in ("kind", "factuality", "cue", "speaker", "speaker_name", "event_date")
]
_SCHEMAS = {
    # The columns of table format 1 come first, so that they keep their places in a spreadsheet.
    "propositions": pa.schema(
        [
            *_OF_SENTENCE,
            *_fields(RECORD, "start end text status"),
            *_OF_PREDICATE,
            *(f for name in ROLE_COLUMNS for f in ((name, "string"), (f"{name}_heads", _STRINGS))),
            *_OF_EVENT,
            *((f"{name}_names", _STRINGS) for name in ROLE_COLUMNS),
            ("confidence", pa.float64()),
        ]
    ),
    "arguments": pa.schema(
        [
            *_OF_SENTENCE,
            ("sentence_text", pa.string()),
            RECORD.field("status"),
            *_OF_PREDICATE,
            *_OF_EVENT,
            *_fields(ARGUMENT, "role text start end token_start token_end"),
            ("heads", _STRINGS),
            *_fields(ARGUMENT, "names preposition confidence"),
        ]
    ),
}


@dataclass(frozen=True)
class Layout:
    """A table's rows and columns. `kept` are the fields of `meta` that get a column each.

    Without `text` there is no column that quotes the documents, and so no kept field.
    """

    table: TableName = "propositions"
    text: bool = True
    kept: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.table not in _SCHEMAS:
            raise SettingsError(f"the table is `propositions` or `arguments`, not {self.table!r}")

    @cached_property
    def schema(self) -> pa.Schema:
        ours = [field for field in _SCHEMAS[self.table] if self.text or field.name not in _QUOTING]
        return pa.schema([*ours, *((name, pa.string()) for name in self._kept_columns)])

    @cached_property
    def _kept_columns(self) -> dict[str, str]:
        fields = list(dict.fromkeys(self.kept)) if self.text else []
        return dict(zip(free_names(fields, _SCHEMAS[self.table].names), fields, strict=True))

    def rows(self, records: pa.RecordBatch) -> Iterator[tuple[pa.RecordBatch, Indexes]]:
        """The records' rows, a few megabytes at a time, with the record that each came from."""
        predicates = _Predicates(records)
        if self.table == "arguments":
            of_row, record_of_row = _argument_columns(predicates, self.text)
        else:
            of_row, record_of_row = _proposition_columns(predicates, self.text), predicates.record
        of_record = {name: records[name] for name in records.schema.names}
        sizes = document_sizes(records)
        if self.text:
            of_record["text"] = of_record["sentence_text"] = readable_cells(records["text"])
            sizes = sizes + np.asarray(pc.binary_length(of_record["text"]).fill_null(0))
        for name, field in self._kept_columns.items():
            of_record[name] = pc.map_lookup(records["meta"], pa.scalar(field), "first")
        # Every row repeats its sentence, so a long sentence makes far more table than record.
        for run in bounded_slices(sizes[record_of_row], _BATCH_BYTES):
            owners = record_of_row[run]
            columns = [
                of_row[name][run] if name in of_row else of_record[name].take(owners)
                for name in self.schema.names
            ]
            yield pa.record_batch(columns, schema=self.schema), owners

    def batches(self, records: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return (rows for batch in records for rows, _ in self.rows(batch))


def proposition_table(
    records: pa.RecordBatch, text: bool = True, kept: Sequence[str] = ()
) -> pa.RecordBatch:
    """A row for each proposition of these records, all in one batch."""
    layout = Layout("propositions", text, kept)
    return pa.concat_batches(
        [pa.RecordBatch.from_pylist([], layout.schema), *layout.batches([records])]
    )


def kept_fields(records: Iterable[pa.RecordBatch]) -> list[str]:
    """The names in the records' `meta`, in the order in which they first appear."""
    names = (name for batch in records for name in batch["meta"].keys.unique().to_pylist())
    return list(dict.fromkeys(names))


def free_names(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The names, with `meta_` before any that is taken. DuckDB and Spark ignore letter case."""
    used, free = {name.casefold() for name in taken}, []
    for wanted in names:
        name = wanted
        while name.casefold() in used:
            name = f"meta_{name}"
        used.add(name.casefold())
        free.append(name)
    return free


def fillers(roles: pa.Array, wanted: Iterable[str], predicate: Indexes) -> list[Indexes]:
    """For each wanted role, the arguments that fill it, given each argument's role and predicate.

    A relative pronoun counts only where nothing else fills the role.
    """
    encoded = roles.dictionary_encode()
    codes = encoded.indices.to_numpy()
    code_of = {role: code for code, role in enumerate(encoded.dictionary.to_pylist())}
    found = []
    for role in wanted:
        chosen = (codes == code_of.get(role, -1)) | (codes == code_of.get(f"C-{role}", -1))
        pronouns = np.flatnonzero(codes == code_of.get(f"R-{role}", -1))
        if len(pronouns):
            chosen[pronouns] = ~np.isin(predicate[pronouns], predicate[chosen])
        found.append(np.flatnonzero(chosen))
    return found


def lowest_confidence(arguments: pa.Array, predicate: Indexes, count: int) -> pa.Array:
    """Each of `count` predicates' lowest among its numbered arguments; null if it has none."""
    numbered = np.concatenate(fillers(arguments.field("role"), NUMBERED_ROLES.values(), predicate))
    lowest = np.full(count, np.nan)
    np.fmin.at(lowest, predicate[numbered], np.asarray(arguments.field("confidence"))[numbered])
    return pa.array(lowest, mask=np.isnan(lowest))


class _Predicates:
    """The propositions of some records and their arguments, each as one flat array."""

    def __init__(self, records: pa.RecordBatch) -> None:
        self.propositions, self.record = unnest(records["propositions"])
        self.arguments, self.predicate = unnest(self.propositions.field("arguments"))
        self._tokens = records["tokens"].flatten()
        self._first_token = starts(records["tokens"])[self.record]

    def __len__(self) -> int:
        return len(self.propositions)

    def columns(self) -> Columns:
        """What both tables say of a predicate."""
        own = dict(zip(PROPOSITION.names, self.propositions.flatten(), strict=True))
        columns = {name: own[name] for name in own if name not in ("arguments", "lemma", "parent")}
        token, parent, cue = (pc.add(own[n], self._first_token) for n in ("token", "parent", "cue"))
        # The parent's own proposition is gone if it was dropped as doubtful.
        parent_verb = pc.coalesce(
            own["lemma"].take(pc.index_in(parent, token)), self._tokens.field("lemma").take(parent)
        )
        return columns | {
            "verb": own["lemma"],
            "parent_token": own["parent"],
            "parent_verb": parent_verb,
            "cue": readable_cells(self._tokens.field("text").take(cue)),
            "speaker": readable_cells(pc.struct_field(own["speaker"], "text")),
            "speaker_name": pc.struct_field(own["speaker"], "name"),
        }

    def head_lemmas(self) -> pa.Array:
        """A list for each argument."""
        heads, argument = unnest(self.arguments.field("heads"))
        tokens = self._first_token[self.predicate[argument]] + heads.to_numpy()
        return nest(self._tokens.field("lemma").take(tokens), argument, len(self.arguments))


def _proposition_columns(predicates: _Predicates, text: bool) -> Columns:
    arguments, count = predicates.arguments, len(predicates)
    columns = predicates.columns()
    columns["confidence"] = lowest_confidence(arguments, predicates.predicate, count)
    lists = {"heads": predicates.head_lemmas(), "names": arguments.field("names")}
    found = fillers(arguments.field("role"), ROLE_COLUMNS.values(), predicates.predicate)
    for name, chosen in zip(ROLE_COLUMNS, found, strict=True):
        owners, indices = predicates.predicate[chosen], pa.array(chosen)
        for suffix, of_argument in lists.items():
            items, argument = unnest(of_argument.take(indices))
            columns[f"{name}_{suffix}"] = nest(items, owners[argument], count)
        if text:
            roles, texts = (arguments.field(field).take(indices) for field in ("role", "text"))
            columns[name] = _joined(roles, readable_cells(texts), owners, count)
    return columns


def _argument_columns(predicates: _Predicates, text: bool) -> tuple[Columns, Indexes]:
    owners = pa.array(predicates.predicate)
    columns = {name: column.take(owners) for name, column in predicates.columns().items()}
    columns |= zip(ARGUMENT.names, predicates.arguments.flatten(), strict=True)
    del columns["antecedent"]
    columns["heads"] = predicates.head_lemmas()
    columns["names"] = nest(*unnest(columns["names"]), len(owners))  # CSV cannot tell [] from null
    if text:
        columns["text"] = readable_cells(columns["text"])
    return columns, predicates.record[predicates.predicate]


def _joined(roles: pa.Array, texts: pa.Array, owners: Indexes, count: int) -> pa.Array:
    """Each predicate's texts as one: a space before a continuation, else a semicolon."""
    joints = pc.if_else(pc.starts_with(roles, "C-"), " ", "; ")
    joints = pc.if_else(np.diff(owners, prepend=-1) > 0, "", joints)
    return pc.binary_join(nest(pc.binary_join_element_wise(joints, texts, ""), owners, count), "")
