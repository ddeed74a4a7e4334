"""Entries in, records out, in this process."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import pyarrow as pa

from brutus.core.arrays import concatenate_indexes
from brutus.core.documents import Document, Entry, NoParse, Reject
from brutus.core.errors import BrutusError, InputError
from brutus.core.records import RECORD
from brutus.core.sentences import DependencyTree, Sentence
from brutus.core.strings import Strings
from brutus.core.trees import Tree
from brutus.discourse import Syntax, annotate
from brutus.labeling.fields import concatenate_labels, describe
from brutus.labeling.labeler import label
from brutus.model.folder import load_model
from brutus.model.model import Model
from brutus.pipeline.batches import BATCH_WORDS, batches, batches_of_entries
from brutus.pipeline.columns import build_records
from brutus.pipeline.labelled import Labelled
from brutus.pipeline.parsing import parse, whole_sentences
from brutus.pipeline.passages import Text, passages_of
from brutus.text.language import is_foreign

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
    def treatment(document: Document) -> tuple[Model | str, bool]:
        foreign = document.sentence is None and is_foreign(document.text)
        return model or default_model(document), foreign

    documents = [entry for entry in entries if isinstance(entry, Document)]
    records: list[pa.RecordBatch] = []
    parses: list[Sentence] = []
    failures: list[Reject] = []
    for (named, foreign), group in groupby(documents, treatment):
        chosen, waiting = load_model(named) if isinstance(named, str) else named, [list(group)]
        while waiting:
            some = waiting.pop()
            try:
                own, sentences = _label(some, None if foreign else chosen, presplit, keep_parses)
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


def _label(
    documents: Sequence[Document], model: Model | None, presplit: bool, keep_parses: bool
) -> tuple[pa.RecordBatch, list[Sentence]]:
    """Some thousand words at a time, however long a document is. Foreign text has no model."""
    records, sentences, dependencies, forms = [], [], [], []
    every = (passage for document in documents for passage in passages_of(document, presplit))
    # The limit is loose, so that a batch of entries seldom leaves a scrap.
    for text in map(Text, batches(every, lambda each: len(each.split.forms), 3 * BATCH_WORDS // 2)):
        parts, pieces = [], []
        for parses, given in parse(text, model) if model else ():
            assert model
            parts.append(describe(model.lexicon, parses, label(model, parses, given)))
            pieces += parses._replace(lemmas=parts[-1].lemmas).sentences() if keep_parses else []
            if parses.dependencies:
                dependencies.append(parses.dependencies)
                forms.append(parses.words.to_arrow())
            del parses  # its scores, before the next are made
        records.append(build_records(text, concatenate_labels(parts) if parts else None))
        sentences += whole_sentences(pieces, text.first_word) if keep_parses else []
    whole = _joined(records)
    if model and forms and "nsubj" in model.description.relations:  # discourse reads UD's scheme
        heads, relations = zip(*dependencies, strict=True)
        head, relation = concatenate_indexes(heads, map(len, heads)), Strings.concatenate(relations)
        syntax = Syntax(head, relation.codes, list(relation.values), pa.concat_arrays(forms))
        whole = annotate(whole, syntax, documents)
    return whole, sentences


def _joined(records: list[pa.RecordBatch]) -> pa.RecordBatch:
    """The list is emptied, so that a long document's records are not held twice."""
    if len(records) < 2:
        return records.pop() if records else pa.RecordBatch.from_pylist([], RECORD)
    whole = pa.concat_batches(records)
    records.clear()
    return whole


def _raise_if_broken(error: Exception, model: Model) -> None:
    """A broken model, installation or machine fails the run, and rejects nothing."""
    if isinstance(error, InputError):
        return
    if isinstance(error, BrutusError | MemoryError | OSError | ImportError):
        raise error
    try:
        _label([Document(text="Rates rose", sentence=_PLAIN_SENTENCE)], model, False, False)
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
