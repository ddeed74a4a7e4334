"""A text's headline, dateline and paragraphs."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from brutus.core.documents import Section
from brutus.text import wordlists
from brutus.text.datelines import dateline_end
from brutus.text.lines import CLOSING_MARKS, Layout

_OPENING_PARAGRAPHS = 3  # a dateline may follow a headline and a byline
_LONGEST_HEADLINE = 600  # characters
_LONGEST_PUNCTUATED = 150  # for a headline that has a sentence's marks
_FINISHED_LINE = re.compile(r"[a-z]{3}\.[ \t]*+[\r\n]")
_INNER_STOP = re.compile(r"[a-z]{3}[.!?]\s")


def blocks(text: str, start: int, end: int, find_headline: bool) -> Iterator[Section]:
    """A body's stretches that no sentence runs out of."""
    paragraphs = Layout(text, start, end).paragraphs()
    opening = list(islice(paragraphs, 2))
    for number, (start, end) in enumerate(chain(opening, paragraphs)):
        lead = dateline_end(text, start, end) if number < _OPENING_PARAGRAPHS else None
        may_be_headline = find_headline and number == 0 and len(opening) == 2 and lead != end
        if may_be_headline and end - start <= _LONGEST_HEADLINE and _is_headline(text[start:end]):
            yield Section("headline", start, end)
        elif lead:
            yield Section("dateline", start, lead)
            yield Section("body", lead, end)
        else:
            yield Section("body", start, end)


def _is_headline(line: str) -> bool:
    is_short = len(line) <= _LONGEST_PUNCTUATED and not _FINISHED_LINE.search(line)
    if line.isupper():
        return is_short or not line.endswith(".")
    bare = line.rstrip(CLOSING_MARKS)
    if bare.endswith((":", ",", ";")):
        return False
    if bare.endswith(("?", "!", "...", "…")):
        return is_short and not _INNER_STOP.search(line)
    if bare.endswith("."):
        last = bare.split()[-1][:-1]
        is_abbreviation = last in wordlists.ABBREVIATIONS or ("." in last and last.isupper())
        return is_abbreviation and is_short and not _INNER_STOP.search(line) and " the " not in line
    return is_short or not _INNER_STOP.search(line)
