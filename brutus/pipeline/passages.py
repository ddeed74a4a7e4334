"""Documents' sentences and words as flat arrays, before any parsing."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import offsets_of, owners_of
from brutus.core.documents import Document
from brutus.core.errors import InputError
from brutus.core.hashes import doc_hash
from brutus.core.settings.reading import MAX_SENTENCE_WORDS
from brutus.core.strings import Strings
from brutus.text.spelling import plain
from brutus.text.splitting import Split, split_document


class Passage(NamedTuple):
    """Some whole sentences of a document: all of them, unless it is long."""

    document: Document
    hash: str  # of the document
    first_sentence: int
    split: Split


def passages_of(document: Document, presplit: bool) -> Iterator[Passage]:
    if document.sentence is None:
        splits = split_document(document.text, document.sections, presplit)
    else:
        words = document.sentence.words
        edges = offsets_of([len(word) + 1 for word in words])
        bounds = np.array([0, len(words)], np.int32)
        splits = iter([Split(bounds, edges[:-1], edges[1:] - 1, list(map(plain, words)), ["body"])])
    digest, number = doc_hash(document.text), 0
    for split in splits:
        if len(split.section) == 1 and len(split.forms) > MAX_SENTENCE_WORDS:
            cause = f"the sentence is over the limit of {MAX_SENTENCE_WORDS:,} words; split it"
            raise InputError(document.source, document.line, cause)
        yield Passage(document, digest, number, split)
        number += len(split.section)


class Text:
    """Passages end to end. Each sentence becomes a record, even if it has no words."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages, splits = passages, [passage.split for passage in passages]
        self.first_sentence = offsets_of(len(split.section) for split in splits)
        self.passage_of = owners_of(self.first_sentence)
        shift = offsets_of(len(split.forms) for split in splits)
        starts = np.concatenate([split.first_word[:-1] for split in splits])
        self.first_word = np.append(starts + shift[self.passage_of], shift[-1])
        self.start = np.concatenate([split.start for split in splits])
        self.end = np.concatenate([split.end for split in splits])
        self.words = Strings.of(chain.from_iterable(split.forms for split in splits))
        # 1 for a given predicate, 0 for the other words of its sentence, and -1 elsewhere.
        self.given = np.full(shift[-1], -1, np.int32)
        for passage, first, last in zip(passages, shift, shift[1:], strict=False):
            if passage.document.predicates is not None:
                self.given[first:last] = 0
                self.given[first:last][list(passage.document.predicates)] = 1
