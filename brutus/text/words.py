"""Words, cut as the English Web Treebank cuts them.

Every pattern either consumes what it scans or scans a bounded stretch, so time is linear.
"""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex

from brutus.core.arrays import Ints
from brutus.text import wordlists
from brutus.text.spelling import plain, straighten


def _any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(regex.escape, sorted(words, reverse=True))) + ")"


_LETTER = r"[\p{L}\p{N}]"
_INSIDE = r"[\p{L}\p{N}\p{M}\p{Cf}]"
_END = rf"(?!{_LETTER})"
_CLITIC = rf"'(?i:s|m|d|ll|re|ve){_END}"
_NOT = rf"(?i:n't){_END}"
_PATH = r"""(?:[^<>"'()\[\].,;:!?*—]|[.,;:!?*']{1,3}(?=[\w/%#=])|\(\w{1,40}\))*+"""
_RUN = rf"(?:(?!{_NOT}){_INSIDE})++"

_KINDS = (
    # Two words written as one: the second is found next.
    rf"(?=[cgwdihtaosCGWDIHTAOS])(?i:can(?=not{_END})|(?:gon|wan)(?=na{_END})|(?:got|out)(?=ta{_END})"
    rf"|(?:do|does|did|ca|wo|is|was|are|have|has|would|could|should)(?=nt{_END})"
    rf"|that(?=s{_END})|i(?=(?-i:m|ve){_END}))",
    # Most words, at once.
    r"[A-Za-z]++(?=[,.]?\Z)|[,.]\Z",
    rf"(?i:(?:https?|ftp)://|www\.|mailto:){_PATH}",
    r"\w[\w.+%-]{0,63}+@\w[\w-]*+(?:\.\w[\w-]*+)*+",
    rf"(?:\w[\w-]{{0,62}}+\.){{1,5}}(?:{_any_of(wordlists.ENDINGS)}|DOC|XLS|COM){_END}(?:/{_PATH})?",
    r"[@#]\p{L}\w*+",
    # Reuters' tickers, such as <VICK.L>, (BRKa.N) and <.DJI>.
    r"(?<=[<(])(?:[A-Z\d]{1,8}[a-z]{0,2})?\.[A-Z][A-Z\d]{0,5}(?=[>)])",
    # An abbreviation's last stop is a word here: only its sentence shows whose it is.
    rf"(?:Ph\.D|W\.Va){_END}|\p{{L}}(?:\.\p{{L}}{_END})++",
    r"(?<=\.\p{L}|etc|Inc|Corp|Co|Ltd|Jr)\.(?=[!?]|\.(?!\.))",
    r"(?:US|HK|NZ|AU|NT|[ACSR])\$",
    r"[A-Z]{1,3}&[A-Z]{1,2}\b",
    r"(?i:[bw]/[co]|n/a)\b|w/\Z",
    # Telephone numbers, postcodes and dates stay whole; ranges and scores do not.
    r"(?:(?:1-)?\d{3}[-/.])?\d{3}-\d{4}\b|\d{5}-\d{4}\b|\d{4}-\d\d-\d\d\b",
    r"\d\d?[-/]\d\d?[-/]\d\d(?:\d\d)?\b|9/11\b",
    rf"'\d\ds?{_END}(?!')|\d{{1,3}}0's{_END}",
    rf"(?:\d++|(?<![\w.])\.\d++)(?:[.:]\d++|,\d{{3}}(?!\d))*+"
    rf"(?:(?=(?i:{_any_of(wordlists.UNITS)}|[ap]\.m){_END})|{_INSIDE}*+)",
    _NOT,
    rf"{_CLITIC}|'em{_END}",
    rf"(?:(?i:{_any_of(wordlists.PREFIXES)})-(?={_LETTER}))*+"
    rf"(?=\p{{Cf}}{{0,3}}{_LETTER}){_RUN}(?:(?!{_CLITIC})(?:'|_){_RUN})*+",
    rf"(?<!\w\w\w[;=])(?:[:;=]-?[()]|(?<!\S)[:;]-?[DP]|\^_\^|<3){_END}",
    r"(?<!\S)''|''(?!')",
    r"\.{2,}+(?![!?])|[.!?]++|-++|\*++|=++|_++|\+++|<++|>++|~++|\#++|\$++",
    r"(?s:.)(?:[\p{M}\p{Cf}\p{Emoji_Modifier}]|(?<=\u200d)\p{Extended_Pictographic}"
    r"|(?<=(?<!\p{Regional_Indicator})(?:\p{Regional_Indicator}{2}){0,8}\p{Regional_Indicator})"
    r"\p{Regional_Indicator})*+",
)
_WORD = regex.compile("|".join(_KINDS))
# By code point. Those beyond a table's end are like its last.
_IS_PRINTED = np.array([not chr(code).isspace() for code in range(0x3002)])
_IS_STOP = np.isin(np.arange(0xFF21), [ord(mark) for mark in ".!?…。！？"])
_LONGEST_KEPT = 40
_MOST_KEPT = 100_000


class Words(NamedTuple):
    forms: list[str]
    start: Ints
    end: Ints
    stops: Ints  # the words that can end a sentence


class _Memo[Value](dict[str, Value]):
    """A function's results for short strings. Unlike `lru_cache`, it keeps no long ones."""

    def __init__(self, function: Callable[[str], Value]) -> None:
        self.function = function

    def __missing__(self, key: str) -> Value:
        value = self.function(key)
        if len(key) <= _LONGEST_KEPT:
            if len(self) == _MOST_KEPT:
                self.clear()
            self[key] = value
        return value


def _cut(chunk: str) -> tuple[str, ...]:
    """The words of a string that has no white space."""
    return tuple(_WORD.findall(straighten(chunk)))


_CUT = _Memo(_cut)
_FORM = _Memo(plain)


def find_words(text: str) -> Words:
    """Every character but white space is in exactly one word, so lengths give the offsets."""
    words = list(chain.from_iterable(map(_CUT.__getitem__, text.split())))
    lengths = np.fromiter(map(len, words), np.int32, len(words))
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    printed = _IS_PRINTED.take(codes, mode="clip").nonzero()[0].astype(np.int32)
    ends = lengths.cumsum()
    forms = list(map(_FORM.__getitem__, words))
    first, last = printed[ends - lengths], printed[ends - 1]
    stops = _IS_STOP.take(codes[last], mode="clip") & _IS_STOP.take(codes[first], mode="clip")
    return Words(forms, first, last + 1, stops.nonzero()[0].astype(np.int32))
