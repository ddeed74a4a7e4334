"""A document's sentences and words, as offsets into its text."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Ints, offsets_of
from brutus.core.documents import Section
from brutus.core.settings.reading import MAX_SENTENCE_WORDS
from brutus.core.trees import Span
from brutus.text.layout import blocks
from brutus.text.sentences import is_abbreviation, sentence_ends
from brutus.text.spelling import plain, straighten
from brutus.text.words import find_words

_WINDOW = MAX_SENTENCE_WORDS - 1  # a closing abbreviation may become two words


class Stretch(NamedTuple):
    """One sentence of a text."""

    section: str
    words: list[Span]


class Split(NamedTuple):
    """Some whole sentences of a document."""

    first_word: Ints  # [sentences + 1]
    start: Ints  # [words], offsets in the original text
    end: Ints  # [words]
    forms: list[str]  # [words], as the parser should see them
    section: list[str]  # [sentences]


def split_document(
    text: str, sections: Sequence[Section] = (), presplit: bool = False
) -> Iterator[Split]:
    """The sentences in order, a few thousand words at a time."""
    stretches = iter([as_one_sentence(text)]) if presplit else split_text(text, sections)
    while some := list(islice(stretches, 200)):
        spans = [span for stretch in some for span in stretch.words]
        start, end = np.array(spans, np.int32).reshape(-1, 2).T.copy()
        yield Split(
            offsets_of(len(stretch.words) for stretch in some),
            start,
            end,
            [plain(text[left:right]) for left, right in spans],
            [stretch.section for stretch in some],
        )


def split_text(text: str, sections: Sequence[Section] = ()) -> Iterator[Stretch]:
    """The sentences in order. Without `sections`, a headline is recognised by its layout."""
    straight = straighten(text)
    for section in sections or [Section("body", 0, len(text))]:
        if section.name != "body":
            yield from _whole(straight, section.name, section.start, section.end)
            continue
        for block in blocks(straight[section.start : section.end], find_headline=not sections):
            start, end = section.start + block.start, section.start + block.end
            if block.name == "dateline":
                yield from _whole(straight, block.name, start, end)
                continue
            sentences = _sentences(straight, start, end)
            if block.name == "headline":  # what looks like one is one only if it is one sentence
                sentences = iter(found := list(sentences))
                if len(found) == 1:
                    yield Stretch("headline", next(sentences))
            yield from (Stretch("body", _with_full_stop(straight, spans)) for spans in sentences)


def as_one_sentence(text: str) -> Stretch:
    """All of the text's words, or enough of them to show that they are over the limit."""
    straight = straighten(text)
    spans = list(islice(find_words(straight, 0, len(text)), MAX_SENTENCE_WORDS + 1))
    return Stretch("body", _with_full_stop(straight, spans))


def _whole(straight: str, section: str, start: int, end: int) -> Iterator[Stretch]:
    words = find_words(straight, start, end)
    while spans := list(islice(words, _WINDOW)):
        yield Stretch(section, spans)


def _sentences(straight: str, start: int, end: int) -> Iterator[list[Span]]:
    """Read through a window of words. A sentence that fills the window is cut there."""
    words = find_words(straight, start, end)
    spans: list[Span] = []
    while spans := spans + list(islice(words, _WINDOW - len(spans))):
        ends = [0, *sentence_ends([straight[left:right] for left, right in spans], spans)]
        if len(spans) == _WINDOW and len(ends) > 2:
            ends.pop()  # the last sentence may go on
        yield from (spans[first:last] for first, last in pairwise(ends))
        spans = spans[ends[-1] :]


def _with_full_stop(straight: str, spans: list[Span]) -> list[Span]:
    """A closing abbreviation gives its stop to the sentence, as in the English Web Treebank."""
    for index in range(len(spans) - 1, -1, -1):
        start, end = spans[index]
        word = straight[start:end]
        if is_abbreviation(word):
            spans[index : index + 1] = (start, end - 1), (end - 1, end)
        if word.strip("\"')]"):
            break
    return spans
