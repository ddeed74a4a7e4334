"""A document's sentences and words, as offsets into its text."""

from bisect import bisect_left
from collections.abc import Generator, Iterator, Sequence
from itertools import accumulate, compress, pairwise
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Ints
from brutus.core.documents import Section
from brutus.core.settings.reading import MAX_SENTENCE_WORDS
from brutus.text.edits import Edited
from brutus.text.hyphens import broken_words
from brutus.text.layout import blocks
from brutus.text.markup import visible
from brutus.text.sentences import LOOKAHEAD, Paragraphs
from brutus.text.words import Words, find_words

_WINDOW = 1 << 15  # characters that are split at once, unless one sentence needs more
_LONGEST_SENTENCE = 1 << 20  # characters


class Split(NamedTuple):
    """Some whole sentences of a document."""

    first_word: Ints  # [sentences + 1]
    start: Ints  # [words], offsets in the original text
    end: Ints  # [words]
    forms: list[str]  # [words], as the parser should see them
    section: list[str]  # [sentences]

    def head(self, sentences: int) -> Split:
        words = self.first_word[sentences]
        return Split(
            self.first_word[: sentences + 1],
            self.start[:words],
            self.end[:words],
            self.forms[:words],
            self.section[:sentences],
        )


def split_document(
    text: str, sections: Sequence[Section] = (), presplit: bool = False
) -> Iterator[Split]:
    """The sentences in order, a few thousand words at a time.

    Without `sections`, a headline is recognised by its layout. With `presplit` the text is one
    sentence, which has all of its words, or enough to show that they are over the limit.
    """
    seen = visible(text)
    splits = (
        [_one_sentence(seen.text)] if presplit else _windows(seen.text, _blocks(seen, sections))
    )
    for split in splits:
        start, end = seen.original_spans(split.start, split.end)
        yield Split(split.first_word, start, end, split.forms, split.section)


def _blocks(seen: Edited, sections: Sequence[Section]) -> Iterator[Section]:
    if not sections:
        yield from blocks(seen.text, 0, len(seen.text), find_headline=True)
    for section in sections:
        start, end = seen.position(section.start), seen.position(section.end)
        if section.name == "body":
            yield from blocks(seen.text, start, end, find_headline=False)
        else:
            yield Section(section.name, start, end)


def _windows(text: str, paragraphs: Iterator[Section]) -> Iterator[Split]:
    """Short paragraphs are split together, and a long one a part at a time."""
    waiting: list[Section] = []
    size = 0
    for block in paragraphs:
        if waiting and size + block.end - block.start > _WINDOW:
            yield from _unless_empty(_split(text, waiting))
            waiting, size = [], 0
        if block.end - block.start > _WINDOW:
            block = yield from _long_paragraph(text, block)
        waiting.append(block)
        size += block.end - block.start + 1
    if waiting:
        yield from _unless_empty(_split(text, waiting))


def _unless_empty(split: Split) -> list[Split]:
    return [split] if split.forms else []


def _long_paragraph(text: str, block: Section) -> Generator[Split, None, Section]:
    """Yield all but the paragraph's last window, and return that."""
    start, size = block.start, _WINDOW
    while start + size < block.end:
        split = _split(text, [Section(block.name, start, start + size)])
        # The words beyond the window may bear on its last sentences.
        settled = int(np.searchsorted(split.first_word, len(split.forms) - LOOKAHEAD)) - 1
        if settled > 0:
            yield split.head(settled)
            start, size = int(split.start[split.first_word[settled]]), _WINDOW
        elif size < _LONGEST_SENTENCE:
            size *= 2
        else:
            yield from _unless_empty(split)
            start, size = start + size, _WINDOW
    return Section(block.name, start, block.end)


def _one_sentence(text: str) -> Split:
    size = _WINDOW
    while True:
        split = _split(text, [Section("body", 0, min(size, len(text)))], whole=True)
        if size >= len(text) or len(split.forms) > MAX_SENTENCE_WORDS + LOOKAHEAD:
            words = min(len(split.forms), MAX_SENTENCE_WORDS + 1)
            first_word = np.array([0, words], np.int32)
            return split._replace(first_word=first_word, section=["body"]).head(1)
        size *= 2


def _split(text: str, paragraphs: Sequence[Section], whole: bool = False) -> Split:
    """Split these paragraphs into words, and unless they are to stay `whole`, into sentences."""
    words, firsts = _words(text, paragraphs)
    forms, start, end = words.forms, words.start, words.end
    joined = b"\0" + (start[1:] == end[:-1]).tobytes() + b"\0"
    reader, stops = Paragraphs(forms, joined), words.stops.tolist()
    first_word, abbreviated = [0], []
    names: list[str] = []
    for block, (first, limit) in zip(paragraphs, pairwise(firsts), strict=True):
        ends = []
        own = stops[bisect_left(stops, first) : bisect_left(stops, limit)]
        is_whole = whole or block.name != "body"
        for stop, is_abbreviation, sentence_end in reader.read_stops(own, first, limit):
            # A closing abbreviation gives its stop to the sentence, as in the Web Treebank.
            if sentence_end and not is_whole:
                ends.append(sentence_end)
            elif is_abbreviation and not (sentence_end == limit and block.name == "body"):
                abbreviated.append(stop)
        for last in (*ends, limit):
            while first_word[-1] < last:
                first_word.append(min(last, first_word[-1] + MAX_SENTENCE_WORDS))
                names.append(block.name)
    return _with_abbreviations(
        Split(np.array(first_word, np.int32), start, end, forms, names), abbreviated
    )


def _words(text: str, paragraphs: Sequence[Section]) -> tuple[Words, list[int]]:
    """The paragraphs' words, with offsets in `text`, and where each paragraph's first word is."""
    parts = [text[block.start : block.end] for block in paragraphs]
    window = Edited("\n\n".join(parts))
    window = window.apply(broken_words(window.text))
    words = find_words(window.text)
    start, end = window.original_spans(words.start, words.end)
    offsets = list(accumulate((len(part) + 2 for part in parts), initial=0))
    firsts = start.searchsorted(offsets)
    shifts = [block.start - offset for block, offset in zip(paragraphs, offsets, strict=False)]
    shift = np.array(shifts, np.int32).repeat(firsts[1:] - firsts[:-1])
    return words._replace(start=start + shift, end=end + shift), firsts.tolist()


def _with_abbreviations(split: Split, stops: list[int]) -> Split:
    """Make each of these full stops part of the word before it."""
    if not stops:
        return split
    kept = np.ones(len(split.forms), np.bool_)
    for stop in stops:
        split.forms[stop - 1] += "."
        split.end[stop - 1] = split.end[stop]
        kept[stop] = False
    return Split(
        split.first_word - np.searchsorted(stops, split.first_word).astype(np.int32),
        split.start[kept],
        split.end[kept],
        list(compress(split.forms, kept.tobytes())),
        split.section,
    )
