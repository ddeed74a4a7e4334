"""Entries in, records out, in this process."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, groupby

import pyarrow as pa

from brutus.core.documents import Document, Entry, NoParse, Reject
from brutus.core.errors import BrutusError, InputError
from brutus.core.records import RECORD
from brutus.core.sentences import Sentence
from brutus.labeling.labeler import label_sentences
from brutus.model.folder import load_model
from brutus.model.model import Model
from brutus.pipeline.batches import BATCH_WORDS, batches, batches_of_entries
from brutus.pipeline.columns import build_records
from brutus.pipeline.labelled import Labelled
from brutus.pipeline.parsing import pieces_of, rejoined
from brutus.pipeline.passages import passages_of

cached_model = cache(load_model)


def default_model(document: Document) -> str:
    return "ccg" if document.sentence and document.sentence.derivation else "news"


def label_entries(
    entries: Iterable[Entry],
    model: Model | None,
    presplit: bool = False,
    *,
    keep_parses: bool = False,
) -> Iterator[Labelled]:
    """Lazily and in order. With no model, each document gets its default."""
    for batch in batches_of_entries(entries):
        yield label_batch(batch, model, presplit, keep_parses)


def label_batch(
    entries: Sequence[Entry], model: Model | None, presplit: bool, keep_parses: bool
) -> Labelled:
    documents = [entry for entry in entries if isinstance(entry, Document)]
    records: list[pa.RecordBatch] = []
    parses: list[Sentence] = []
    failures: list[Reject] = []
    for name, group in groupby(
        documents, lambda each: model.name if model else default_model(each)
    ):
        chosen = model or cached_model(name)
        waiting = [list(group)]
        while waiting:
            some = waiting.pop()
            try:
                results = list(_label(some, chosen, presplit, keep_parses))
            except Exception as error:
                if not _is_the_documents_fault(error):
                    raise
                if len(some) == 1:
                    failures.append(_reject(some[0], error))
                else:  # halve the batch until the document is found
                    waiting += some[len(some) // 2 :], some[: len(some) // 2]
            else:
                records += (batch for batch, _ in results)
                parses += (parse for _, kept in results for parse in kept)
    whole = pa.concat_batches(records) if records else pa.RecordBatch.from_pylist([], RECORD)
    return Labelled(
        whole,
        documents=len(documents) - len(failures),
        rejects=(*(entry for entry in entries if isinstance(entry, Reject)), *failures),
        no_parses=sum(isinstance(entry, NoParse) for entry in entries),
        words=len(whole["tokens"].values),
        sentences=tuple(parses),
    )


def _label(
    documents: Sequence[Document], model: Model, presplit: bool, keep_parses: bool
) -> Iterator[tuple[pa.RecordBatch, list[Sentence]]]:
    """A few thousand words at a time, however long a document is."""
    every = (passage for document in documents for passage in passages_of(document, presplit))
    # The limit is loose, so that a batch of entries seldom leaves a scrap.
    for passages in batches(every, lambda passage: len(passage.spans), 2 * BATCH_WORDS):
        pieces = pieces_of(passages, model)
        _, sentences, predicates, evidence = zip(*chain.from_iterable(pieces), strict=True)
        labels = label_sentences(model, sentences, predicates, evidence)
        parses = list(map(rejoined, pieces)) if keep_parses else []
        yield build_records(passages, pieces, labels), parses


def _is_the_documents_fault(error: Exception) -> bool:
    """A broken model, installation or machine fails the run, and rejects nothing."""
    return isinstance(error, InputError) or not isinstance(
        error, BrutusError | MemoryError | OSError | ImportError
    )


def _reject(document: Document, error: Exception) -> Reject:
    fault = f"the labeler failed on this document ({error!r}); please report it"
    cause = error.cause if isinstance(error, InputError) else fault
    return Reject(document.source, document.index, document.line, cause)
