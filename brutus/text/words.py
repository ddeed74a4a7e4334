"""Words, cut as the English Web Treebank cuts them.

Every pattern either consumes what it scans or scans a bounded stretch, so time is linear.
"""

from collections.abc import Iterable, Iterator

import regex

from brutus.core.trees import Span
from brutus.text import wordlists


def _any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(regex.escape, sorted(words, reverse=True))) + ")"


_LETTER = r"[\p{L}\p{N}]"
_INSIDE = r"[\p{L}\p{N}\p{M}\p{Cf}]"
_END = rf"(?!{_LETTER})"
_CLITIC = rf"'(?i:s|m|d|ll|re|ve){_END}"
_NOT = rf"(?i:n't){_END}"
_STOP = r"\.(?!\.\.)"
_PATH = r"""(?:[^\s\x1c-\x1f<>"'()\[\].,;:!?*—]|[.,;:!?*']{1,3}(?=[\w/%#=])|\(\w{1,40}\))*+"""
_RUN = rf"(?:(?!{_NOT}){_INSIDE})++"

_KINDS = (
    # Two words written as one: the second is found next.
    rf"(?=[cgwdihtaosCGWDIHTAOS])(?i:can(?=not{_END})|(?:gon|wan)(?=na{_END})|(?:got|out)(?=ta{_END})"
    rf"|(?:do|does|did|ca|wo|is|was|are|have|has|would|could|should)(?=nt{_END})"
    rf"|that(?=s{_END})|i(?=(?-i:m|ve){_END}))",
    # Most words, at once.
    r"[A-Za-z]++(?=,?\s)|,(?=\s)",
    rf"(?i:(?:https?|ftp)://|www\.|mailto:){_PATH}",
    r"\w[\w.+%-]{0,63}+@\w[\w-]*+(?:\.\w[\w-]*+)*+",
    rf"(?:\w[\w-]{{0,62}}+\.){{1,5}}(?:{_any_of(wordlists.ENDINGS)}|DOC|XLS|COM){_END}(?:/{_PATH})?",
    r"[@#]\p{L}\w*+",
    # Abbreviations keep their full stop.
    rf"(?=[A-Za-z.]{{1,6}}\.)(?:{_any_of(wordlists.TITLES | wordlists.ABBREVIATIONS)}{_STOP}"
    rf"|(?:MR|MRS|DR|ST|INC|CORP|CO|LTD|JR|GEN|GOV|SEN|JAN|FEB|AUG|SEPT|OCT|NOV|DEC){_STOP}"
    rf"|(?<=,\s{{1,9}}|[DR]-){_any_of(wordlists.STATES)}{_STOP}"
    rf"|{_any_of(wordlists.COUNTERS)}\.(?=\s*+\d))",
    rf"\p{{L}}(?:\.\p{{L}}{_END})++(?:{_STOP})?",
    rf"(?<![\w&/])\p{{Lu}}{_STOP}",
    r"(?:US|HK|NZ|AU|NT|[ACSR])\$",
    r"[A-Z]{1,3}&[A-Z]{1,2}\b",
    r"(?i:[bw]/[co]|n/a)\b|w/(?=\s)",
    # Telephone numbers, postcodes and dates stay whole; ranges and scores do not.
    r"(?:(?:1-)?\d{3}[-/.])?\d{3}-\d{4}\b|\d{5}-\d{4}\b|\d{4}-\d\d-\d\d\b",
    r"\d\d?[-/]\d\d?[-/]\d\d(?:\d\d)?\b|9/11\b",
    rf"'\d\ds?{_END}(?!')|\d{{1,3}}0's{_END}",
    rf"(?:\d++|(?<![\w.])\.\d++)(?:[.:]\d++|,\d{{3}}(?!\d))*+"
    rf"(?:(?=(?i:{_any_of(wordlists.UNITS)}|[ap]\.m){_END})|{_INSIDE}*+)",
    _NOT,
    rf"{_CLITIC}|'em{_END}",
    rf"(?:(?i:{_any_of(wordlists.PREFIXES)})-(?:\r?\n(?!(?:and|or|to)\b))?(?={_LETTER}))*+"
    rf"(?=\p{{Cf}}{{0,3}}{_LETTER}){_RUN}(?:(?!{_CLITIC})(?:'|_){_RUN})*+",
    rf"(?<!\w\w\w[;=])(?:[:;=]-?[()]|(?<!\S)[:;]-?[DP]|\^_\^|<3){_END}",
    r"(?<!\S)''|''(?!')",
    r"\.{2,}+(?![!?])|[.!?]++|-++|\*++|=++|_++|\+++|<++|>++|~++|\#++|\$++",
    r"[^\s\x1c-\x1f](?:[\p{M}\p{Cf}\p{Emoji_Modifier}]|(?<=\u200d)\p{Extended_Pictographic}"
    r"|(?<=(?<!\p{Regional_Indicator})(?:\p{Regional_Indicator}{2}){0,8}\p{Regional_Indicator})"
    r"\p{Regional_Indicator})*+",
)
_WORD = regex.compile(r"(?=\S)(?:" + "|".join(_KINDS) + ")")


def find_words(straight: str, start: int, end: int) -> Iterator[Span]:
    """The words of straightened text. Every character but white space is in exactly one."""
    return map(regex.Match.span, _WORD.finditer(straight, start, end))
