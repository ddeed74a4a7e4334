"""A document's sentences and words, as offsets into its text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from brutus.core.documents import Section
from brutus.core.trees import Span
from brutus.text.layout import blocks
from brutus.text.sentences import is_abbreviation, sentence_ends
from brutus.text.spelling import straighten
from brutus.text.words import find_words


class Stretch(NamedTuple):
    """One sentence of a text."""

    section: str
    words: list[Span]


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
            else:
                yield from _sentences(straight, block.name, start, end)


def as_one_sentence(text: str) -> Stretch:
    straight = straighten(text)
    return Stretch("body", _with_full_stop(straight, find_words(straight, 0, len(text))))


def _whole(straight: str, section: str, start: int, end: int) -> Iterator[Stretch]:
    if spans := find_words(straight, start, end):
        yield Stretch(section, spans)


def _sentences(straight: str, section: str, start: int, end: int) -> Iterator[Stretch]:
    """What looks like a headline is one only if it is a single sentence."""
    spans = find_words(straight, start, end)
    first = 0
    for last in sentence_ends([straight[left:right] for left, right in spans], spans):
        if section == "headline" and last - first == len(spans):
            yield Stretch(section, spans)
        else:
            yield Stretch("body", _with_full_stop(straight, spans[first:last]))
        first = last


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
