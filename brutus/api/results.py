"""What a `Labeler` gives back. The fields are those of the stored records."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, overload

import msgspec
import pyarrow as pa

from brutus.api.tables import to_pandas
from brutus.core.records import RECORD
from brutus.formats.output.aliases import AliasSource
from brutus.formats.output.records import record_dicts
from brutus.formats.output.refining import Refiner
from brutus.formats.output.reprints import Reprints
from brutus.formats.output.table import Layout, TableName, kept_fields
from brutus.viewer.notebook import SHOWN, notebook_html
from brutus.viewer.terminal import format_record

if TYPE_CHECKING:
    import pandas as pd


class Token(msgspec.Struct, frozen=True):
    text: str
    lemma: str | None
    tag: str | None
    start: int
    end: int

    def __str__(self) -> str:
        return self.text


class Argument(msgspec.Struct, frozen=True):
    """`heads` index the sentence's tokens, and `antecedent` the proposition's arguments."""

    role: str
    token_start: int
    token_end: int
    start: int
    end: int
    text: str
    heads: tuple[int, ...]
    preposition: str | None
    antecedent: int | None
    confidence: float
    names: tuple[str, ...] | None

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Argument {self.role}: {self.text!r}>"


class Mention(msgspec.Struct, frozen=True):
    """A name, or a pronoun or description that refers to one. `name` is the document's fullest."""

    token_start: int
    token_end: int
    start: int
    end: int
    text: str
    kind: Literal["name", "pronoun", "description"]
    type: Literal["person", "organization", "place", "other"]
    name: str
    confidence: float

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Mention {self.text!r}: {self.name}>"


class Speaker(msgspec.Struct, frozen=True):
    """The source that a proposition is attributed to, which may be in another sentence."""

    start: int
    end: int
    text: str
    name: str | None

    def __str__(self) -> str:
        return self.text


class Proposition(msgspec.Struct, frozen=True):
    """A predicate and its arguments. `token`, `parent` and `cue` index the sentence's tokens."""

    token: int
    lemma: str
    roleset: str
    voice: Literal["active", "passive"] | None
    negated: bool
    modal: str | None
    parent: int | None
    arguments: tuple[Argument, ...]
    kind: Literal["verb", "noun", "adjective"]
    factuality: Literal["asserted", "denied", "future", "uncertain"] | None
    cue: int | None
    speaker: Speaker | None
    event_date: str | None

    def argument(self, role: str) -> Argument | None:
        """The first argument with this role, such as `ARG0` or `ARGM-TMP`."""
        return next((argument for argument in self.arguments if argument.role == role), None)

    def __str__(self) -> str:
        return f"{self.roleset}({', '.join(f'{a.role}={a.text!r}' for a in self.arguments)})"

    def __repr__(self) -> str:
        return f"<Proposition {self}>"


class Sentence(msgspec.Struct, frozen=True):
    """A labelled sentence. Every `start` and `end` counts characters of the whole document."""

    source: str
    doc_index: int
    doc_id: str
    doc_hash: str
    date: str | None
    meta: Mapping[str, str | None]
    section: Literal["headline", "dateline", "body"]
    sentence: int
    start: int
    end: int
    text: str
    status: Literal["parsed", "fragments", "foreign"]
    tokens: tuple[Token, ...]
    propositions: tuple[Proposition, ...]
    mentions: tuple[Mention, ...] | None

    def __hash__(self) -> int:
        return hash((self.source, self.doc_index, self.sentence))

    def __str__(self) -> str:
        return format_record(msgspec.to_builtins(self))

    def __repr__(self) -> str:
        return f"<Sentence {self.text!r}: {', '.join(p.roleset for p in self.propositions) or '-'}>"

    def _repr_html_(self) -> str:
        return notebook_html([msgspec.to_builtins(self)], 1)


class Sentences(Sequence[Sentence]):
    """Labelled sentences in order. They stay in Arrow until one of them is looked at."""

    def __init__(self, records: pa.Table) -> None:
        self._records = records

    @classmethod
    def join(cls, documents: Iterable[Sentences]) -> Sentences:
        """The sentences of many documents, such as those of `Labeler.pipe`, as one sequence."""
        batches = [batch for document in documents for batch in document._records.to_batches()]
        return cls(pa.Table.from_batches(batches, RECORD))

    def to_arrow(self) -> pa.Table:
        """A row per sentence, in the schema of the stored records."""
        return self._records

    def to_pandas(self) -> pd.DataFrame:
        """A row per sentence."""
        return to_pandas(self._records)

    def proposition_table(
        self,
        text: bool = True,
        *,
        table: TableName = "propositions",
        aliases: AliasSource | None = None,
        dedupe: bool = False,
        min_confidence: float | None = None,
    ) -> pa.Table:
        """The table that `brutus export` writes with the same options."""
        refiner = Refiner(aliases, min_confidence, table)
        records = self._records.combine_chunks().to_batches()
        layout = Layout(table, text, kept_fields(records))
        if dedupe:
            records = Reprints(records).left_out_of(records)
        return pa.Table.from_batches(layout.batches(refiner.batches(records)), layout.schema)

    @cached_property
    def _sentences(self) -> tuple[Sentence, ...]:
        rows = [row for batch in self._records.to_batches() for row in record_dicts(batch)]
        return msgspec.convert(rows, tuple[Sentence, ...])

    def __len__(self) -> int:
        return len(self._records)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...
    @overload
    def __getitem__(self, index: slice) -> Sentences: ...
    def __getitem__(self, index: int | slice) -> Sentence | Sentences:
        return (
            Sentences(self._records[index]) if isinstance(index, slice) else self._sentences[index]
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentences) and self._records.equals(other._records)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self))

    def __repr__(self) -> str:
        more = f"\n\n… and {len(self) - SHOWN:,} more sentences" * (len(self) > SHOWN)
        return f"{self[:SHOWN]}{more}" or "<no sentences>"

    def _repr_html_(self) -> str:
        return notebook_html(msgspec.to_builtins(list(self[:SHOWN])), len(self))
