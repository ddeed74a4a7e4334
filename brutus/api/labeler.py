"""Labeling from Python."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from os import PathLike
from typing import TYPE_CHECKING, Any, SupportsIndex

import msgspec
import numpy as np
import pyarrow as pa

from brutus.api.results import Sentence, Sentences
from brutus.api.tables import Articles
from brutus.core.documents import IN_MEMORY, Document, Entry, Reject
from brutus.core.errors import InputError
from brutus.core.propositions import PredicateKinds
from brutus.formats.documents.fields import default_id, in_memory, text_document, token_document
from brutus.formats.output.aliases import AliasSource
from brutus.formats.output.allennlp import allennlp_result
from brutus.formats.output.refining import Refiner
from brutus.formats.output.reprints import without_reprints
from brutus.formats.output.table import Layout, TableName
from brutus.model.folder import load_model
from brutus.model.model import Model
from brutus.pipeline.labelled import Labelled
from brutus.pipeline.options import Options
from brutus.pipeline.pool import label_in_pool
from brutus.pipeline.stream import label_entries

if TYPE_CHECKING:
    import pandas as pd


def load(
    model: str | PathLike[str] | None = None, *, predicates: PredicateKinds = "all"
) -> Labeler:
    """A labeler with a bundled model (`news` or `ccg`), or with the one in a folder or at a URI.

    With none named, text gets `news` and derivations get `ccg`, as on the command line.
    With `predicates="verbs"` it finds no nouns or adjectives, unless a call asks for `"all"`.
    """
    return Labeler(None if model is None else load_model(model), predicates)


class Labeler:
    """Made by `brutus.load`."""

    def __init__(self, model: Model | None = None, predicates: PredicateKinds = "all") -> None:
        self._model, self._predicates = model, Options(predicates=predicates).predicates

    def __repr__(self) -> str:
        return f"<Labeler {self._model.name if self._model else 'with the default models'}>"

    def label(
        self,
        text: str | Document,
        *,
        presplit: bool = False,
        predicates: PredicateKinds | None = None,
    ) -> Sentences:
        """The sentences of a text. With `presplit`, the text is exactly one sentence."""
        return next(self.pipe([text], presplit=presplit, predicates=predicates))

    def label_tokens(
        self,
        tokens: Sequence[str],
        predicates: Iterable[SupportsIndex] | PredicateKinds | None = None,
    ) -> Sentence:
        """One sentence, with exactly these tokens and, if they are listed, these predicates."""
        if isinstance(tokens, str | bytes):
            raise TypeError(
                "expected a list of tokens but got a string; "
                "split it into words, or pass it to label() or predict()"
            )
        kinds, given = None, None
        if predicates is None or isinstance(predicates, str):
            kinds = predicates
        else:
            given = [token.__index__() for token in predicates]
        entry = token_document(IN_MEMORY, 0, default_id(IN_MEMORY, 0), list(tokens), given)
        return next(self._label([entry], self._options(True, kinds), workers=1))[0]

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        presplit: bool = False,
        predicates: PredicateKinds | None = None,
        workers: int = 1,
    ) -> Iterator[Sentences]:
        """One result for each text, in order, reading only a few thousand words ahead.

        More than one worker starts processes, so a script needs `if __name__ == "__main__":`.
        """
        if isinstance(texts, str | Document):
            raise TypeError("pipe() expects many texts but got one; pass it to label()")
        if isinstance(texts, Mapping) or hasattr(texts, "columns"):
            raise TypeError("pipe() expects texts but got a table; pass it to label_table()")
        entries = (_entry(text, index) for index, text in enumerate(texts))
        return self._label(entries, self._options(presplit, predicates), workers)

    def label_table(
        self,
        articles: pd.DataFrame,
        text: Hashable = "text",
        *,
        id: Hashable | None = None,
        date: Hashable | None = None,
        keep: str | Sequence[Hashable] | None = None,
        table: TableName = "propositions",
        aliases: AliasSource | None = None,
        dedupe: bool = False,
        min_confidence: float | None = None,
        presplit: bool = False,
        predicates: PredicateKinds | None = None,
        workers: int = 1,
    ) -> pd.DataFrame:
        """The table of `brutus export` for a DataFrame with a row per document.

        `id` and `date` are by default the columns of those names, and `keep` is all the columns.
        """
        given = Articles(articles, text, id, date, keep)
        layout, refiner = Layout(table), Refiner(aliases, min_confidence, table)
        entries: Iterable[Entry] = map(_entry, given.documents(), count())
        entries = without_reprints(entries) if dedupe else entries
        labelled = self._batches(entries, self._options(presplit, predicates), workers)
        rows = layout.batches(refiner.batches(map(_whole, labelled)))
        return given.beside(pa.Table.from_batches(rows, layout.schema))

    def predict(self, sentence: str) -> dict[str, Any]:
        """One sentence's `words` and `verbs`, as AllenNLP's predictor gave them."""
        return _as_allennlp(self.label(sentence, presplit=True, predicates="verbs")[0])

    def predict_tokenized(self, tokenized_sentence: Sequence[str]) -> dict[str, Any]:
        """As `predict`, keeping exactly these words."""
        return _as_allennlp(self.label_tokens(tokenized_sentence, "verbs"))

    def predict_json(self, inputs: Mapping[str, str]) -> dict[str, Any]:
        """As `predict`, for `{"sentence": ...}`."""
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: Iterable[Mapping[str, str]]) -> list[dict[str, Any]]:
        """Exactly one result for each `{"sentence": ...}`, whatever it holds."""
        results = self.pipe(map(_sentence_of, inputs), presplit=True, predicates="verbs")
        return [_as_allennlp(sentence) for sentence in Sentences.join(results)]

    def _options(self, presplit: bool, predicates: PredicateKinds | None) -> Options:
        return Options(presplit, self._predicates if predicates is None else predicates)

    def _label(
        self, entries: Iterable[Entry], options: Options, workers: int
    ) -> Iterator[Sentences]:
        waiting: deque[Entry] = deque()

        def noted() -> Iterator[Entry]:
            for entry in entries:
                waiting.append(entry)
                yield entry

        for batch in self._batches(noted(), options, workers):
            taken = batch.documents + len(batch.rejects)
            yield from _per_entry(batch, [waiting.popleft() for _ in range(taken)])

    def _batches(
        self, entries: Iterable[Entry], options: Options, workers: int
    ) -> Iterator[Labelled]:
        if workers == 1:
            return label_entries(entries, self._model, options)
        folder = str(self._model.folder) if self._model else None
        return label_in_pool(entries, folder, options, workers=workers)


def _entry(text: object, index: int) -> Entry:
    if isinstance(text, Document):
        return in_memory(text, index) if text.source == IN_MEMORY else text
    if isinstance(text, str):
        return text_document(IN_MEMORY, index, default_id(IN_MEMORY, index), text)
    if isinstance(text, list | tuple):
        raise TypeError(
            "expected a string but got a list; pass a sentence's tokens to label_tokens() or "
            "predict_tokenized(), and many texts to pipe()"
        )
    raise TypeError(f"text {index} is {text!r:.40}, not a string; drop it or replace it with ''")


def _per_entry(batch: Labelled, entries: Sequence[Entry]) -> Iterator[Sentences]:
    """Each entry's rows, of which a document with no sentences has none."""
    records = pa.Table.from_batches([batch.records])
    starts = np.flatnonzero(records["sentence"].to_numpy() == 0)
    keys = [records[name].take(starts).to_pylist() for name in ("source", "doc_index")]
    runs = deque(zip(zip(*keys, strict=True), starts, [*starts[1:], len(records)], strict=False))
    rejects = {(reject.source, reject.index): reject for reject in batch.rejects}
    for entry in entries:
        key = entry.source, entry.index
        if reject := rejects.get(key):
            raise _error(reject)
        _, start, end = runs.popleft() if runs and runs[0][0] == key else (key, 0, 0)
        yield Sentences(records[start:end])


def _whole(batch: Labelled) -> pa.RecordBatch:
    if batch.rejects:
        raise _error(batch.rejects[0])
    return batch.records


def _error(reject: Reject) -> InputError:
    return InputError(default_id(reject.source, reject.index), reject.line, reject.cause)


def _sentence_of(item: object) -> str:
    if not isinstance(item, Mapping) or "sentence" not in item:
        raise TypeError(f'expected {{"sentence": "..."}} but got {item!r:.60}')
    return item["sentence"]


def _as_allennlp(sentence: Sentence) -> dict[str, Any]:
    return allennlp_result(msgspec.to_builtins(sentence))
