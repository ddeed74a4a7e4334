"""What a text's lines say about it: paragraphs, headlines and datelines."""

from collections.abc import Iterator
from itertools import chain, islice

import regex

from brutus.core.documents import Section
from brutus.core.trees import Span
from brutus.text import wordlists

_LINE = regex.compile(r"([^\r\n\u2028\u2029\f]*+)(?:\r\n|.|\Z)", regex.DOTALL)
_BULLET = regex.compile(r"\s*+[•▪●◦‣]")

_MONTH = r"(?i:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\p{L}{0,6}\.?"
_DAY = rf"(?:{_MONTH}\s++\d\d?|\d\d?\s++{_MONTH})(?:,?\s++\d{{4}})?"
_NAME = r"\p{Lu}[\p{L}.']{1,20}+(?:-\p{L}{1,20}+){0,3}"
_CITY = r"\p{Lu}[\p{Lu}.'-]{1,20}\p{Lu}\.?(?:[\s/]++\p{Lu}[\p{Lu}.'-]{1,20}+){0,3}(?!\p{L})"
_REGION = rf"(?:,\s++(?:{_DAY}|{_NAME}(?:\s++{_NAME}){{0,2}})){{0,3}}(?:\s++{_DAY})?"
_AGENCY = rf"\({_NAME}(?:[\s/]++{_NAME}){{0,2}}\)"
_DASH = r"(?:--++|[—―]|(?<=[\s)])[-–_](?=\s))"
_DATELINE = regex.compile(
    rf"\s*+(?:{_CITY}{_REGION}\s*+(?:{_AGENCY}\s*+)?{_DASH}"
    rf"|(?:{_NAME}(?:\s++{_NAME}){{0,2}}{_REGION}\s*+)?{_AGENCY}\s*+{_DASH})"
    r"(?=\s*+[\p{Lu}\d\"'])"
    rf"|\s*+{_CITY}{_REGION}\s*+{_AGENCY}\s*+\Z"
    rf"|\s*+(?:\p{{L}}{{3,6}}day,\s++)?{_DAY}\s*+\Z"
)
_OPENING_PARAGRAPHS = 3  # a dateline may follow a headline and a byline
_LONGEST_HEADLINE = 20  # words
_LONGEST_PARAGRAPH = 100_000  # lines held at once


def blocks(straight: str, find_headline: bool) -> Iterator[Section]:
    """A body's stretches that no sentence runs out of."""
    paragraphs = _paragraphs(straight)
    opening = list(islice(paragraphs, 2))
    for number, (start, end) in enumerate(chain(opening, paragraphs)):
        if number < _OPENING_PARAGRAPHS and (dateline := _DATELINE.match(straight, start, end)):
            yield Section("dateline", start, dateline.end())
            yield Section("body", dateline.end(), end)
        elif find_headline and number == 0 and opening[1:] and _is_headline(straight[start:end]):
            yield Section("headline", start, end)
        else:
            yield Section("body", start, end)


def _paragraphs(text: str) -> Iterator[Span]:
    run: list[Span] = []
    for line in _LINE.finditer(text):
        blank = not line[1].strip()
        if not blank:
            run.append(line.span(1))
        if run and (blank or line[0].endswith("\u2029") or len(run) == _LONGEST_PARAGRAPH):
            yield from _unwrap(text, run)
            run = []


def _unwrap(text: str, spans: list[Span]) -> Iterator[Span]:
    """Join adjacent lines, but for breaks that wrapping at a margin cannot have made."""
    lines = [text[start:end].strip() for start, end in spans]
    margin = max((len(line) for line in lines if " " in line), default=0)
    first = 0
    for number in range(1, len(lines)):
        line, following = lines[number - 1], lines[number]
        starts_afresh = number - 1 == first or lines[number - 2].rstrip("\"')")[-1:] in ".!?"
        if _BULLET.match(following) or (starts_afresh and _stands_alone(line, following, margin)):
            yield spans[first][0], spans[number - 1][1]
            first = number
    yield spans[first][0], spans[-1][1]


def _stands_alone(line: str, following: str, margin: int) -> bool:
    """Whether this is a headline or subheading with no blank line below it."""
    opening = following.split(maxsplit=1)[0]
    first_word = opening.lstrip("\"'")
    if not first_word[:1].isupper() or not _is_headline(line):
        return False
    words = line.split()
    if words[-1].lower() in wordlists.FUNCTION_WORDS:
        return False
    has_room = len(line) + 1 + len(opening) <= margin
    if len(first_word) > 1 and first_word in wordlists.STARTERS:
        return has_room
    is_short = len(line) + 1 + len(opening) <= 0.8 * margin  # fonts make margins uneven
    if _DATELINE.match(following):
        return has_room
    return is_short and len(words) > 2


def _is_headline(line: str) -> bool:
    if len(line) > 30 * _LONGEST_HEADLINE:
        return False
    words = line.split()
    last = words[-1].rstrip("\"')")
    return len(words) <= _LONGEST_HEADLINE and (last[-1:].isalnum() or last.endswith(("%", "U.S.")))
