"""Where sentences end in a paragraph's words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from brutus.core.trees import Span
from brutus.text import wordlists

_STOPS = frozenset(".!?…。！？")
_QUOTES = frozenset({'"', "''"})
_CLOSERS = _QUOTES | set("')]}")
_OPENERS = _QUOTES | set("'([{")
_TITLES = {title.lower() for title in wordlists.TITLES} | {"e.g", "i.e", "eg", "ie"}
_FOOTNOTE = regex.compile(r"\[\d{1,3}\]")
_LONGEST_ATTRIBUTION = 6


def is_abbreviation(word: str) -> bool:
    return word[-1] == "." and word[0].isalpha()


def sentence_ends(words: Sequence[str], spans: Sequence[Span]) -> Iterator[int]:
    """The index after each sentence's last word."""
    start = 0
    quotes = counted = 0
    for stop in [index for index, word in enumerate(words) if word[-1] in _STOPS]:
        quotes += sum(word in _QUOTES for word in words[counted:stop])
        counted = stop
        if stop < start:
            continue
        end = _after_closers(words, spans, stop + 1, in_quotation=quotes % 2 == 1)
        if end < len(words) and _ends_sentence(words, spans, start, stop, end):
            yield end
            start = end
    if start < len(words):
        yield len(words)


def _after_closers(
    words: Sequence[str], spans: Sequence[Span], end: int, in_quotation: bool
) -> int:
    """Pass the quotes, brackets and footnote marks that belong with a full stop."""
    while end < len(words):
        joined = spans[end][0] == spans[end - 1][1]
        alone = end + 1 == len(words) or spans[end][1] < spans[end + 1][0]
        if joined and _FOOTNOTE.fullmatch("".join(words[end : end + 3])):
            end += 3
        elif words[end] in _CLOSERS and (joined or (alone and in_quotation) or words[end] in ")]"):
            in_quotation &= words[end] not in _QUOTES
            end += 1
        else:
            break
    return min(end, len(words))


def _ends_sentence(
    words: Sequence[str], spans: Sequence[Span], start: int, stop: int, end: int
) -> bool:
    ahead = words[end : end + _LONGEST_ATTRIBUTION]
    following = next((word for word in ahead if word not in _OPENERS), ahead[0])
    mark, closed = words[stop], end > stop + 1
    if following[0] in _STOPS or following[0] in ",;:":
        return False
    if is_abbreviation(mark):
        if closed and words[end - 1] in _QUOTES:
            return following[0].isupper()
        return (
            mark[:-1].lower() not in _TITLES
            and following in wordlists.STARTERS
            and not _is_initial(words, start, stop)
        )
    if stop == start or (stop == start + 1 and words[start].isdigit()):
        return False  # a list item's number
    if spans[end][0] == spans[end - 1][1]:
        return following in wordlists.STARTERS or mark in "。！？"
    if closed and _is_attribution(ahead):
        return False
    if mark[-1] in "!?":
        return not following[0].islower() or (not closed and words[start][0].islower())
    if mark != "." or words[stop - 1] == ".":
        return following in wordlists.STARTERS  # an ellipsis
    if following[0].islower():
        # Unless the writer uses no capitals, a short word here is an unlisted abbreviation.
        return not closed and (words[start][0].islower() or len(words[stop - 1]) > 4)
    return True


def _is_initial(words: Sequence[str], start: int, stop: int) -> bool:
    """Whether a lone capital opens its sentence, as in "Q. Why?"."""
    return stop == start and len(words[stop]) == 2


def _is_attribution(ahead: Sequence[str]) -> bool:
    """Whether these words are like `Ortiz asked.` after a quotation."""
    for word, following in pairwise(ahead):
        if not word[0].isalpha():
            break
        if word in wordlists.SPEECH_VERBS:
            return following == "." and ahead[0] not in wordlists.STARTERS
    return False
