"""Direct speech: quotations across sentences and paragraphs, and the turns of an interview."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags
from brutus.discourse.view import View

_NEW_PARAGRAPH = re.compile(r"\n[ \t\r]*\n|\n {4}|\n\t|</p>|<p\b|<br", re.IGNORECASE)
_LABEL = re.compile(r"\(\( ?([^()\n]{1,60}?) ?\)\)[ :]*|([^():\n]{1,60}):")
_LONGEST = 30  # sentences in one paragraph of a quotation; past this a mark was lost


class Quotation(NamedTuple):
    """Tokens, with the marks."""

    start: int
    end: int
    goes_on: bool  # left open, for the next paragraph to take up with a mark of its own


class Turn(NamedTuple):
    """Tokens: a label such as "ORTIZ:" or "((Ana Ortiz))", and the words up to the next one."""

    label_start: int
    label_end: int
    start: int
    end: int


def find_turns(view: View, is_named: Flags) -> list[Turn]:
    """`is_named` [tokens] marks the words of names and of their titles."""
    tokens, first_token = view.tokens, view.sentences.first_token
    is_bracket, is_colon = tokens.form.isin({"(", "(("}), tokens.form.equals(":")
    is_word = is_named | tokens.form.isin({"Q", "A", "Question", "Answer"})
    others = np.append(np.flatnonzero(~is_word), len(is_word) - 1)
    firsts = np.flatnonzero(tokens.starts_sentence)
    after = others[np.searchsorted(others[:-1], firsts)]
    is_label = (
        (after > firsts) & is_colon[after] & (tokens.sentence[after] == tokens.sentence[firsts])
    )
    is_label |= is_bracket[firsts]
    labels: dict[int, list[tuple[int, int, int, int]]] = {}
    for first in firsts[is_label].tolist():
        document, at = tokens.document.item(first), tokens.start.item(first)
        text = view.documents[document].text
        label = _LABEL.match(text, at)
        if label and (at == 0 or "\n" in text[max(at - 8, 0) : at]):
            starts = tokens.start[first : first_token[view.first_sentence[document + 1]]][:40]
            edges = (*label.span(label.lastindex or 0), label.end())
            start, end, words = (first + np.searchsorted(starts, edges)).tolist()
            labels.setdefault(document, []).append((first, start, end, words))
    turns = []
    for document, own in labels.items():
        speakers = Counter(tokens.form[end - 1] for _, _, end, _ in own)
        # A list of sources or credits has labels too, but nobody in it speaks twice.
        if len(speakers) > 1 and max(speakers.values()) > 1:
            ends = [label[0] for label in own[1:]] + [
                first_token[view.first_sentence[document + 1]]
            ]
            turns += [Turn(*label[1:], end) for label, end in zip(own, ends, strict=True)]
    return [turn for turn in turns if turn.label_start < turn.label_end]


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
