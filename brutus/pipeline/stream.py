"""Entries in, records out, in this process."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa

from brutus.core.documents import Document, Entry, NoParse, Reject
from brutus.core.errors import BrutusError, InputError
from brutus.core.records import RECORD
from brutus.core.sentences import DependencyTree, Sentence
from brutus.core.trees import Tree
from brutus.discourse import Syntax, annotate
from brutus.labeling.fields import concatenate_labels, describe
from brutus.labeling.labeler import label
from brutus.model.folder import load_model
from brutus.model.model import Model
from brutus.pipeline.batches import BATCH_WORDS, batches, batches_of_entries
from brutus.pipeline.columns import build_records
from brutus.pipeline.labelled import Labelled
from brutus.pipeline.options import DEFAULTS, Options
from brutus.pipeline.parsing import parse, whole_sentences
from brutus.pipeline.passages import Text, passages_of
from brutus.text.language import is_foreign

DISCOURSE_WORDS = 50_000  # a longer document is annotated in parts, which bounds the memory
_LONG_DOCUMENT = 100_000  # characters
# Every model can label this, unless the machine is broken.
_PLAIN_SENTENCE = Sentence(
    ("Rates", "rose"),
    derivation=Tree(("N", "NP", r"S[dcl]\NP", "S[dcl]"), (0, 1, 0, 2)),
    tree=Tree(("NNS", "VBD", "S"), (0, 0, 2)),
    dependencies=DependencyTree((1, -1), ("nsubj", "root")),
)


def default_model(document: Document) -> str:
    return "ccg" if document.sentence and document.sentence.derivation else "news"


def label_entries(
    entries: Iterable[Entry], model: Model | None, options: Options = DEFAULTS
) -> Iterator[Labelled]:
    """Lazily and in order. With no model, each document gets its default."""
    for batch in batches_of_entries(entries):
        yield label_batch(batch, model, options)


def label_batch(entries: Sequence[Entry], model: Model | None, options: Options) -> Labelled:
    def treatment(document: Document) -> tuple[Model | str, bool, int]:
        foreign = document.sentence is None and is_foreign(document.text)
        alone = id(document) if _is_long(document) else 0  # so its cuts depend on no other
        return model or default_model(document), foreign, alone

    documents = [entry for entry in entries if isinstance(entry, Document)]
    records: list[pa.RecordBatch] = []
    parses: list[Sentence] = []
    failures: list[Reject] = []
    for (named, foreign, _), group in groupby(documents, treatment):
        chosen, waiting = load_model(named) if isinstance(named, str) else named, [list(group)]
        while waiting:
            some = waiting.pop()
            try:
                own, sentences = _label(some, None if foreign else chosen, options)
            except Exception as error:
                _raise_if_broken(error, chosen)
                if len(some) == 1:
                    failures.append(_reject(some[0], error))
                else:  # halve the batch until the document is found
                    waiting += some[len(some) // 2 :], some[: len(some) // 2]
            else:
                records.append(own)
                parses += sentences
    whole = _joined(records)
    return Labelled(
        whole,
        documents=len(documents) - len(failures),
        rejects=(*(entry for entry in entries if isinstance(entry, Reject)), *failures),
        no_parses=sum(isinstance(entry, NoParse) for entry in entries),
        words=len(whole["tokens"].values),
        sentences=tuple(parses),
    )


class Window(NamedTuple):
    """Some thousand words, labelled but for what their documents say of them."""

    records: pa.RecordBatch
    sentences: list[Sentence]  # if they are kept
    syntax: list[Syntax]


def _label(
    documents: Sequence[Document], model: Model | None, options: Options
) -> tuple[pa.RecordBatch, list[Sentence]]:
    """Foreign text has no model."""
    passages = (
        passage for document in documents for passage in passages_of(document, options.presplit)
    )
    # A long document needs the memory for its records. Others should leave no scrap of a window.
    long = _is_long(documents[0])
    limit, reach = (BATCH_WORDS // 4, DISCOURSE_WORDS) if long else (3 * BATCH_WORDS // 2, 2**31)
    texts = map(Text, batches(passages, lambda passage: len(passage.split.forms), limit))
    windows = (label_window(text, model, options) for text in texts)
    sentences: list[Sentence] = []

    def annotated(some: list[Window]) -> pa.RecordBatch:
        sentences.extend(sentence for window in some for sentence in window.sentences)
        records = _joined([window.records for window in some])
        parts = [part for window in some for part in window.syntax]
        if not (model and parts and "nsubj" in model.description.relations):  # UD's scheme
            return records
        return annotate(records, Syntax.concatenate(parts), documents)

    runs = batches(windows, lambda window: len(window.records["tokens"].values), reach)
    records = map(annotated, runs)
    return _joined_compactly(records) if long else _joined(list(records)), sentences


def label_window(text: Text, model: Model | None, options: Options) -> Window:
    parts, pieces, syntax, keep_parses = [], [], [], options.keep_parses
    for parses, given in parse(text, model, options.predicates) if model else ():
        assert model
        parts.append(describe(model.lexicon, parses, label(model, parses, given)))
        pieces += parses._replace(lemmas=parts[-1].lemmas).sentences() if keep_parses else []
        syntax += [Syntax.of(parses)] if parses.dependencies else []
        del parses  # its scores, before the next are made
    records = build_records(text, concatenate_labels(parts) if parts else None)
    return Window(records, whole_sentences(pieces, text.first_word) if keep_parses else [], syntax)


def _is_long(document: Document) -> bool:
    return len(document.text) > _LONG_DOCUMENT


def _joined(records: list[pa.RecordBatch]) -> pa.RecordBatch:
    if len(records) == 1:
        return records[0]
    return pa.concat_batches(records) if records else pa.RecordBatch.from_pylist([], RECORD)


def _joined_compactly(records: Iterable[pa.RecordBatch]) -> pa.RecordBatch:
    """They wait compressed and are joined a column at a time, so they are never held twice."""
    pool = pa.system_memory_pool()  # Arrow's own is slow to give back what is freed
    sink = pa.BufferOutputStream(pool)
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_stream(sink, RECORD, options=options) as writer:
        for batch in records:
            writer.write_batch(batch)
    stored, columns = sink.getvalue(), {}
    pa.default_memory_pool().release_unused()
    for field in reversed(range(len(RECORD))):  # the largest come last in a record
        one = pa.ipc.IpcReadOptions(included_fields=[field], use_threads=False)
        reader = pa.ipc.open_stream(stored, options=one, memory_pool=pool)
        columns[field] = reader.read_all()[0].combine_chunks(pool)
        pool.release_unused()
    return pa.record_batch([columns[field] for field in range(len(RECORD))], schema=RECORD)


def _raise_if_broken(error: Exception, model: Model) -> None:
    """A broken model, installation or machine fails the run, and rejects nothing."""
    if isinstance(error, InputError):
        return
    if isinstance(error, BrutusError | MemoryError | OSError | ImportError):
        raise error
    try:
        _label([Document(text="Rates rose", sentence=_PLAIN_SENTENCE)], model, DEFAULTS)
    except Exception as other:
        raise BrutusError(
            f"nothing can be labelled here ({other!r}); install Brutus again, and delete any "
            "folder that NUMBA_CACHE_DIR names"
        ) from other


def _reject(document: Document, error: Exception) -> Reject:
    """Only a fault of the input lasts: the next run tries again where ours was to blame."""
    fault = f"the labeler failed on this document ({error!r}); please report it"
    cause = error.cause if (lasting := isinstance(error, InputError)) else fault
    return Reject(document.source, document.index, document.line, cause, lasting)
