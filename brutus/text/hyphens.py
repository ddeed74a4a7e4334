"""Words that are broken at the end of a line."""

import re
from collections.abc import Iterator

from brutus.text import lexicon
from brutus.text.edits import Edit
from brutus.text.wordlists import PREFIXES, SHORT_WORDS

_BREAK = re.compile(
    r"[-‐\xad¬](?<=[^\W_].)(?:[ \t]*+(?P<line>\r\n?|[\n\x85\u2028])[ \t]*+| )(?=(?P<rest>[^\W_]++))"
)
_HINT = re.compile(r"-\s")
_LAST_WORD = re.compile(r"(?<![^\W_])[^\W_]++\Z")
_SUSPENDING = frozenset({"and", "or", "to", "nor"})  # as in "short- and long-term"
_LONGEST_WORD = 30
_NEARBY = 3000  # characters each way, in which another use of a word shows its spelling


def broken_words(text: str) -> Iterator[Edit]:
    """Close each break, and drop its hyphen unless the word has one anyway."""
    if not (_HINT.search(text) or any(hyphen in text for hyphen in "‐\xad¬")):
        return
    for found in _BREAK.finditer(text):
        start, end = found.span()
        opening = _LAST_WORD.search(text[max(start - _LONGEST_WORD, 0) : start])
        first, rest = opening[0] if opening else "", found["rest"]
        if not found["line"]:  # lines that were joined by spaces: mend only what is certain
            if _is_solid_word(first, rest) and not _are_words(first, rest):
                yield start, end, ""
        elif text[start] in "\xad¬" or _is_one_word(first, rest, text, start):
            yield start, end, ""
        elif rest not in _SUSPENDING or text.startswith("-", found.end("rest")):
            yield start + 1, end, ""


def _is_one_word(first: str, rest: str, text: str, position: int) -> bool:
    if not (first + rest).isalpha():
        return False
    if _is_solid_word(first, rest) and not _are_words(first, rest):
        return True
    nearby = text[max(position - _NEARBY, 0) : position + _NEARBY]
    if f"{first}-{rest}" in nearby:
        return False
    if first + rest in nearby or _is_solid_word(first, rest):
        return True
    if len(first) == 1 or not (
        (first + rest).isupper() or (rest.islower() and not first.isupper())
    ):
        return first in ("Mc", "Mac")
    return not _are_words(first, rest)


def _is_solid_word(first: str, rest: str) -> bool:
    return (
        (rest.islower() or (first + rest).isupper())
        and lexicon.is_word_or_name(first + rest)
        and not lexicon.is_seldom_capitalised(f"{first}-{rest}")
    )


def _are_words(first: str, rest: str) -> bool:
    """Whether both halves can stand alone, as those of "state-owned" can."""
    opens = first.lower() in PREFIXES or _stands_alone(first)
    return opens and _stands_alone(rest) and lexicon.is_common_word(rest)


def _stands_alone(half: str) -> bool:
    """The lexicon's shortest entries are mostly syllables of foreign names."""
    return half.lower() in SHORT_WORDS if len(half) < 3 else lexicon.is_word_or_name(half)
