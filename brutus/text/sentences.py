"""Where sentences end in a paragraph's words."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from brutus.text import lexicon, wordlists
from brutus.text.abbreviations import begins_sentence, is_abbreviation

_CLOSERS = frozenset("\"')]}")
_OPENERS = frozenset("\"'([{")
_EMOTICONS = frozenset({"=)", "=(", "^_^", "<3"})
_FOOTNOTE = re.compile(r"\[\d{1,3}\]")
LOOKAHEAD = 16  # words after a stop that can bear on it
_LONGEST_CLAUSE = 60  # words before a stop that are looked at


class Stop(NamedTuple):
    """What a full stop, question mark or exclamation mark does."""

    word: int
    abbreviates: bool  # the word before it is an abbreviation
    sentence_end: int | None  # the index after its sentence's last word, if it ends one


class Paragraphs(NamedTuple):
    forms: list[str]
    joined: bytes  # whether each word touches the one before it, and then a 0

    def read_stops(self, stops: Sequence[int], start: int, limit: int) -> Iterator[Stop]:
        """Read the stops of the paragraph that has the words from `start` to `limit`."""
        forms, joined = self
        quotes, counted = 0, start
        for stop in stops:
            if stop < start:
                continue
            end = stop + 1
            if end < limit and (forms[end] in _CLOSERS or forms[end] == "["):
                quotes += forms[counted:stop].count('"')
                counted = stop
                end = self._after_closers(end, limit, in_quotation=quotes % 2 == 1)
            abbreviates = bool(forms[stop] == "." and joined[stop] and is_abbreviation(forms, stop))
            if end == limit or self._ends_sentence(start, stop, end, limit, abbreviates):
                yield Stop(stop, abbreviates, end)
                start = end
            elif abbreviates:
                yield Stop(stop, True, None)

    def _after_closers(self, end: int, limit: int, in_quotation: bool) -> int:
        """Pass the quotes, brackets and footnote marks that belong with a full stop."""
        forms, joined = self
        while end < limit:
            word, alone = forms[end], not joined[end + 1]
            if joined[end] and _FOOTNOTE.fullmatch("".join(forms[end : end + 3])):
                end += 3
            elif word == '"' and not (in_quotation or alone) and forms[end + 1][0].isalpha():
                break  # it opens the next sentence, with no space before it
            elif word in _CLOSERS and (joined[end] or (alone and in_quotation) or word in ")]"):
                in_quotation &= word != '"'
                end += 1
            else:
                break
        return min(end, limit)

    def _ends_sentence(self, start: int, stop: int, end: int, limit: int, short: bool) -> bool:
        forms = self.forms
        opening = end
        while forms[opening] in _OPENERS and opening + 1 < min(limit, end + 4):
            opening += 1
        mark, following, closed = forms[stop], forms[opening], end > stop + 1
        if following[0] in ".!?。,;:" or (opening + 1 == limit and following in _EMOTICONS):
            return False
        if short:
            if closed and forms[end - 1] == '"':
                return following[0].isupper()
            before = forms[max(start, stop - _LONGEST_CLAUSE) : stop]
            return begins_sentence(before, forms[opening : min(opening + 4, limit)])
        if stop == start or (stop == start + 1 and forms[start].isdigit()):
            return False  # a list item's number
        if self.joined[end]:
            return mark == "。" or self._is_glued(stop, opening)
        if mark[-1] in "!?":
            if closed and _is_attribution(forms[end : min(end + LOOKAHEAD, limit)]):
                return False
            return not following[0].islower() or (not closed and forms[start][0].islower())
        if mark not in ".。" or (forms[stop - 1] == "." and not self.joined[stop]):
            return _opens_sentence(following)  # after an ellipsis
        if following[0].islower():
            # Unless the writer uses no capitals, a short word here is an unlisted abbreviation.
            last = forms[stop - 1]
            is_word = len(last) > 4 or (
                last.islower() and last not in wordlists.UNITS and lexicon.is_common_word(last)
            )
            return not closed and (forms[start][0].islower() or is_word)
        return not (closed and _is_bare_attribution(forms[end : min(end + 6, limit)]))

    def _is_glued(self, stop: int, opening: int) -> bool:
        """Whether a stop with no space after it ends a sentence, unlike that of "java.io.File"."""
        forms, joined = self
        last, following = forms[stop - 1], forms[opening]
        if following in wordlists.STARTERS or not following[0].isalpha():
            return following[0].isalpha() or not (following.isascii() or forms[stop] == ".")
        if not following[0].isupper():
            return not following[0].islower()  # a script with no capitals
        if len(forms[stop]) > 1 or (joined[stop - 1] and forms[stop - 2] == "."):
            return False
        if following.lower() in wordlists.ENDINGS or following == "Net":
            return False
        return not last.isupper() or (following.istitle() and lexicon.is_word_or_name(following))


def _opens_sentence(word: str) -> bool:
    return word in wordlists.STARTERS or (word.istitle() and lexicon.is_seldom_capitalised(word))


def _is_attribution(ahead: Sequence[str]) -> bool:
    """Whether these words, after a quoted question, are like `Ortiz asked at the hearing.`"""
    verb = next((n for n, word in enumerate(ahead) if word in wordlists.SPEECH_VERBS), 0)
    if not verb or ahead[0] in wordlists.STARTERS or not ahead[0][0].isalpha():
        return False
    speaker, rest = ahead[:verb], ahead[verb + 1 :]
    if '"' in speaker or any(
        word in "?!" or (word == "." and not is_abbreviation(ahead, n))
        for n, word in enumerate(speaker)
    ):
        return False
    # A verb that has its own quotation or clause begins a new sentence.
    if not rest or rest[0] == "." or (rest[0] == "," and rest[1:2] != ['"']):
        return True
    if ahead[verb] in ("asked", "asks", "told"):
        return not {"if", "whether", "that", '"', ":", "why", "how", "what", "to"} & set(rest[:4])
    return rest[0] in wordlists.AFTER_SPEECH or rest[0].endswith("ly") or rest[0].endswith("day")


def _is_bare_attribution(ahead: Sequence[str]) -> bool:
    """Whether these words are just `Ortiz said.`, after a quotation with a stop for its comma."""
    for word, following in pairwise(ahead):
        if not word[0].isalpha():
            break
        if word in wordlists.SPEECH_VERBS:
            return following == "." and ahead[0] not in wordlists.STARTERS
    return False
