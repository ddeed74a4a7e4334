"""Pairing quotation marks, across sentences and paragraphs."""

import re
from typing import NamedTuple

import numpy as np

from brutus.discourse.view import View

_NEW_PARAGRAPH = re.compile(r"\n[ \t\r]*\n|\n {4}|\n\t|</p>|<p\b|<br", re.IGNORECASE)
_LONGEST = 30  # sentences in one paragraph of a quotation; past this a mark was lost


class Quotation(NamedTuple):
    """Tokens, with the marks."""

    start: int
    end: int
    goes_on: bool  # left open, for the next paragraph to take up with a mark of its own


def find_quotations(view: View) -> list[Quotation]:
    """In order. A quotation inside another is left out."""
    tokens = view.tokens
    is_double, is_single = tokens.form.equals('"'), tokens.form.equals("'")
    is_first, is_last = tokens.starts_sentence, tokens.ends_sentence
    free_before = (
        tokens.follows_space | is_first | tokens.preceding(tokens.form.isin({"(", "[", ":", "--"}))
    )
    free_after = tokens.following(tokens.follows_space) | is_last
    after_stop = tokens.preceding(tokens.form.isin({",", ".", "?", "!"})) & ~is_first
    opens = (free_before & ~free_after) | (is_first & ~is_last)
    closes = ~opens & ((free_after & ~free_before) | is_last)
    # A single mark may be an apostrophe, so it counts only round whole clauses.
    is_single &= (opens & (is_first | tokens.preceding(tokens.form.isin({",", ":"})))) | (
        ~opens & (after_stop | tokens.following(tokens.form.isin({",", "."})))
    )
    marks = np.flatnonzero(is_double | is_single)
    columns = (marks, is_double[marks], opens[marks], closes[marks], is_first[marks])

    found: list[Quotation] = []
    start, started_double = -1, False
    for mark, double, opening, closing, first in zip(*(c.tolist() for c in columns), strict=True):
        if start >= 0 and double != started_double:
            if not double or _end_of_paragraph(view, start, mark) > mark:
                continue
            start = -1
        if start >= 0:
            end = _end_of_paragraph(view, start, mark)
            if end > mark and not opening:
                found.append(Quotation(start, mark + 1, False))
                start = -1
                continue
            if end > mark and not first:  # one inside another, or a lost mark
                end = view.sentences.first_token[tokens.sentence[start] + 1]
            end = min(int(end), mark)
            goes_on = end == mark and first and tokens.document[start] == tokens.document[mark]
            if started_double or goes_on:
                found.append(Quotation(start, end, bool(goes_on)))
            start = -1
        if opening or (double and not closing):
            start, started_double = mark, double
    if start >= 0 and started_double:
        found.append(Quotation(start, _end_of_paragraph(view, start, len(tokens.head)), False))
    return found


def _end_of_paragraph(view: View, token: int, limit: int) -> int:
    """Where the paragraph of `token` ends, or some token past `limit`."""
    tokens, first_token = view.tokens, view.sentences.first_token
    sentence, document = tokens.sentence[token], tokens.document[token]
    last = min(view.first_sentence[document + 1], sentence + _LONGEST)
    text = view.documents[document].text
    for later in range(sentence + 1, last):
        first = first_token[later]
        if first > limit or first == len(tokens.start):
            return int(first)
        if _NEW_PARAGRAPH.search(text, tokens.end[first - 1], tokens.start[first]):
            return int(first)
    return int(first_token[last])
