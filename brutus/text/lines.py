"""Which line breaks end a paragraph or a heading, and which only wrap it at a margin."""

import re
import sys
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice, pairwise
from statistics import median
from typing import NamedTuple

from brutus.core.trees import Span
from brutus.text import lexicon, wordlists
from brutus.text.datelines import dateline_end

_LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
_LINE = re.compile(rf"(\S[^{_LINE_ENDS}]*+)(\s*+)")
_HEADLINE_MARK = re.compile(r"(?:[A-Z]\.){2,}|Inc\.|Corp\.|\w+\?")  # a headline's last word
_BULLETS = "•▪●◦‣"
CLOSING_MARKS = "\"'’”»)]"
_OPENING_MARKS = "\"'‘“«`(<["
_SAMPLE = 60  # lines that show the margin
_LONGEST_HEADING = 600  # characters
_WELL_SHORT = 0.6
_UNEVEN = 0.8  # how short of the margin a wrapped line may stop, in a proportional font


class Line(NamedTuple):
    text: str  # with no space at either end
    start: int
    indent: int
    is_last: bool  # before a blank line or a paragraph separator

    @property
    def is_punctuated(self) -> bool:
        return self.text.rstrip(CLOSING_MARKS).endswith((".", "!", "?", "…"))

    def width_with(self, following: Line) -> int:
        """This line's width if the next word had stayed on it."""
        return self.indent + len(self.text) + 1 + len(following.text[:80].split(None, 1)[0])


class Margin(NamedTuple):
    """Bounds on the width at which a text was wrapped."""

    least: float
    most: float


class Layout:
    """The lines of one stretch of text."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.text, self.start, self.end = text, start, end

    def paragraphs(self) -> Iterator[Span]:
        start, number, afresh = None, 0, True
        for line, following in pairwise(chain(self._lines(), [None])):
            assert line is not None
            if start is None:
                start, afresh = line.start, True
            if (
                following is None
                or line.is_last
                or self._is_break(line, following, afresh, number if start == line.start else -1)
            ):
                yield start, line.start + len(line.text)
                start, number = None, number + 1
            else:
                afresh = line.is_punctuated or (afresh and line.text.isupper())

    def _lines(self) -> Iterator[Line]:
        indent = 0
        for found in _LINE.finditer(self.text, self.start, self.end):
            text, gap = found.groups()
            ends = f"{gap}.".splitlines()
            yield Line(text.rstrip(), found.start(), indent, len(ends) > 2 or "\u2029" in gap)
            indent = len(ends[-1]) - 1

    @cached_property
    def _margin(self) -> Margin:
        """Learnt from the breaks that come before a small letter in mid-sentence."""
        lines = list(islice(self._lines(), _SAMPLE))
        breaks = [(line, following) for line, following in pairwise(lines) if not line.is_last]
        wraps = [(a, b) for a, b in breaks if b.text[0].islower() and not a.is_punctuated]
        if not wraps:
            longest = max(len(line.text) for line in lines)
            return Margin(longest if lines[-1].is_punctuated else sys.maxsize, sys.maxsize)
        lengths = [len(line.text) for line, _ in wraps]
        overruns = [line.width_with(following) for line, following in wraps]
        if max(lengths) < min(overruns):
            return Margin(max(lengths), min(overruns) - 1)
        return Margin(_UNEVEN * median(lengths), median(overruns) / _UNEVEN)

    def _is_break(self, line: Line, following: Line, afresh: bool, number: int) -> bool:
        """`number` counts paragraphs, and is -1 unless the line is the first of its own."""
        if following.text[0] in _BULLETS:
            return True
        if following.text[0].islower() and not (number == 0 and line.text.isupper()):
            return False
        opening = following.text[:80].lstrip(_OPENING_MARKS).split()
        if not opening or not opening[0][0].isalnum() or line.text[-1] in ",;-–—\xad":
            return False
        is_mixed = not following.text.isupper()
        if afresh and is_mixed and line.text.isupper() and line.text.count(" ") > 1:
            return number == 0 or not opening[0].isupper() or self._has_room(line, following)
        if number == 0 and line.text.isupper() and not is_mixed and not line.is_punctuated:
            return self._has_room(line, following, _WELL_SHORT)  # else a headline of several lines
        if (last := line.text.rsplit(None, 1)[-1]) in wordlists.FUNCTION_WORDS:
            return number == 0 and last in ("in", "on") and self._has_room(line, following, _UNEVEN)
        if line.is_punctuated and not (number == 0 and _HEADLINE_MARK.fullmatch(last)):
            return self._has_room(line, following, _UNEVEN)
        if afresh and (dateline_end(self.text, line.start, self.end) or 0) > following.start:
            return False
        has_dateline = dateline_end(following.text, 0, len(following.text)) is not None
        is_new = has_dateline or _opens_sentence(opening)
        if not afresh or len(line.text) > _LONGEST_HEADING:
            return is_new and self._has_room(line, following, _UNEVEN)
        if number == 0:
            return self._is_headline(line, following, is_new)
        if is_new or line.text.startswith(("By ", "BY ")):
            return self._has_room(line, following)
        # A lead's first line is short if its dateline was taken out.
        is_lead = number == 1 and self._margin.most < sys.maxsize
        return not is_lead and self._has_room(line, following, _UNEVEN)

    def _has_room(self, line: Line, following: Line, share: float = 1) -> bool:
        return line.width_with(following) <= share * self._margin.least

    def _is_headline(self, line: Line, following: Line, is_new: bool) -> bool:
        if self._has_room(line, following) or (
            " " in line.text and len(line.text) > self._margin.most
        ):
            return True
        if dateline_end(line.text, 0, len(line.text)) is not None:
            return False
        opening = following.text.split(None, 1)[0][:5]
        repeats = len(opening) > 3 and opening.istitle() and opening in line.text
        is_indented = following.indent > line.indent + 2
        return is_new or repeats or is_indented or _is_in_title_case(line.text)


def _opens_sentence(words: list[str]) -> bool:
    """Whether a line's first word has a capital that only a sentence's start would explain."""
    first = words[0].rstrip(",")
    if first in wordlists.STARTERS:
        return True
    return (
        first.istitle()
        and lexicon.is_seldom_capitalised(first)
        and words[-1:] != words[:1]
        and words[1].islower()
    )


def _is_in_title_case(line: str) -> bool:
    """Whether capitals are on words that take none in a name or a title of office."""
    words = line.split()[1:]
    if any(word.islower() and len(word) > 4 for word in words):
        return False
    return any(
        word.istitle() and word != "The" and lexicon.is_seldom_capitalised(word) for word in words
    )
