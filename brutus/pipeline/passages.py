"""A document's sentences, before any parsing."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from brutus.core.documents import Document
from brutus.core.hashes import doc_hash
from brutus.core.sentences import Sentence
from brutus.core.trees import Span


class Passage(NamedTuple):
    """What becomes one record."""

    document: Document
    hash: str  # of the document
    number: int
    section: str
    spans: list[Span]  # each word's characters in the document's text
    sentence: Sentence

    @property
    def span(self) -> Span:
        return (self.spans[0][0], self.spans[-1][1]) if self.spans else (0, 0)


def passages_of(document: Document, presplit: bool) -> Iterator[Passage]:
    text = document.text
    digest = doc_hash(text)
    if document.sentence is not None:
        words = document.sentence.words
        starts = accumulate((len(word) + 1 for word in words), initial=0)
        spans = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
        yield Passage(document, digest, 0, "body", spans, document.sentence)
        return
    from brutus.text.splitting import as_one_sentence, split_text  # compiles its patterns

    stretches = [as_one_sentence(text)] if presplit else split_text(text, document.sections)
    for number, (section, spans) in enumerate(stretches):
        sentence = Sentence(tuple([text[start:end] for start, end in spans]))
        yield Passage(document, digest, number, section, spans, sentence)
