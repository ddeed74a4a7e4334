"""The place, date and agency that open a news story."""

import re

import regex

from brutus.text import lexicon
from brutus.text.wordlists import AGENCIES

_MONTH = r"(?i:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\p{L}{0,6}\.?"
_DAY = rf"(?:{_MONTH}\s++\d\d?|\d\d?\s++{_MONTH})(?:,?\s++\d{{4}})?"
_NAME = r"\p{Lu}[\p{L}.'’]{1,20}+(?:-\p{L}{1,20}+){0,3}"
_CITY = r"\p{Lu}[\p{Lu}.'’-]{1,20}\p{Lu}\.?(?:[\s/]++\p{Lu}[\p{Lu}.'’-]{1,20}+){0,3}(?!\p{L})"
_REGION = rf"(?:,\s++(?:{_DAY}|{_NAME}(?:\s++{_NAME}){{0,2}})){{0,3}}(?:\s++{_DAY})?"
_AGENCY = rf"\({_NAME}(?:[\s/]++{_NAME}){{0,2}}\)"
_DASH = r"(?:--++|[—―]|(?<=[\s)])[-–_](?=\s))"
_PLACE = rf"{_NAME}(?:\s++{_NAME}){{0,2}}{_REGION}"
_KNOWN_AGENCY = rf"\((?:{'|'.join(sorted(AGENCIES))})(?: {_NAME})?\)"
_OPENING = r"[\p{Lu}\d\"'‘“`«‹]"
_DATELINE = regex.compile(
    rf"\s*+(?:{_CITY}{_REGION}\s*+(?:{_AGENCY}\s*+)?{_DASH}"
    rf"|(?:{_PLACE}\s*+)?{_AGENCY}\s*+{_DASH})"
    rf"(?=\s*+{_OPENING})"
    rf"|\s*+(?:{_PLACE}\s*+)?(?:{_KNOWN_AGENCY}:?(?=\s*+{_OPENING})|{_AGENCY}(?=\p{{Lu}}))"
    rf"|\s*+{_CITY}{_REGION}\s*+(?:{_AGENCY})?:(?=\s++{_OPENING})"
    rf"|\s*+{_CITY}{_REGION}\s*+{_AGENCY}\s*+\Z"
    rf"|\s*+(?:\p{{L}}{{3,6}}day,\s++)?{_DAY}\s*+\Z"
)
_HINT = re.compile(r"[-–—―_:(]|\d\s*+\Z|\A\d")
_LONGEST = 120  # characters


def dateline_end(text: str, start: int, end: int) -> int | None:
    """Where the dateline ends, if the paragraph from `start` to `end` opens with one."""
    opening = text[start : min(end, start + _LONGEST)]
    found = _HINT.search(opening) and _DATELINE.match(opening)
    if not found or (found[0][-1] == ":" and lexicon.is_common_word(found[0][:-1].split()[-1])):
        return None  # a label, such as "UPDATE:"
    return start + found.end()
