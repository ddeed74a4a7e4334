"""The spans that the role tagger allows, and how well its tags support any span."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Ints, kernel
from brutus.core.parses import Scores
from brutus.features import attributes
from brutus.features.batch import Batch

PLAUSIBLE = 0.04
_MOST_SPANS_PER_WORD = 2  # text that makes no sense leaves the tagger unsure of everything


class Spans(NamedTuple):
    """Words are numbered through the batch."""

    predicate: Ints  # an index into the predicates
    start: Ints
    end: Ints


class _Tags(NamedTuple):
    """A predicate's tags for a word are in row `word + shift[predicate]`."""

    shift: Ints  # [predicates]
    stop: Ints  # [predicates], where the sentence ends
    of_role: Floats  # [rows, 1 + 2 * roles]: O, then each role's B and I
    of_any: Floats  # [rows, 3]: the same, summed over the roles
    is_comma: Flags  # [words + 1]


class RoleTags:
    """A role is known by its column, from 1."""

    def __init__(self, batch: Batch, scores: Scores) -> None:
        self._start, tags = batch.sentence_start[scores.predicates], scores.role_tags
        self.roles = scores.roles
        self._columns = {role: column for column, role in enumerate(scores.roles, 1)}
        bounds = scores.first_row - self._start, batch.sentence_end[scores.predicates]
        is_comma = np.append(batch.kind == attributes.COMMA_MARK, False)
        self._tags = _Tags(*bounds, tags, _sums(tags), is_comma)

    def columns(self, roles: Sequence[str]) -> Ints:
        """Each role's column, or 0 if the tagger lacks it."""
        return np.array([self._columns.get(role, 0) for role in roles], np.int32)

    def plausible(self) -> Spans:
        """Each run of words that may open, hold and close an argument."""
        return Spans(*_plausible(self._tags, self._start))

    def support(self, spans: Spans, column: Ints | None = None) -> Floats:
        """[3, spans]: the probabilities that an argument in that column, or any, opens at the first
        word, holds at the word where that is least likely, and closes at the last word."""
        if column is None:
            return _support(self._tags, self._tags.of_any, spans, np.ones_like(spans.predicate))
        return _support(self._tags, self._tags.of_role, spans, np.maximum(column, 1)) * (column > 0)

    def fills(self, spans: Spans) -> Floats:
        """[spans, columns]: the mean probability that a word has any role, then each role."""
        return _fills(self._tags, spans)


@kernel
def _sums(of_role: Floats) -> Floats:
    sums = np.empty((len(of_role), 3), np.float32)
    for row in range(len(of_role)):
        begins = np.float32(0)
        for tag in range(1, of_role.shape[1], 2):
            begins += of_role[row, np.uint32(tag)]
        outside = of_role[row, 0]
        sums[row, 0], sums[row, 1], sums[row, 2] = outside, begins, max(1 - outside - begins, 0)
    return sums


@kernel
def _continues(table: Floats, row: int, tag: int, left: int, is_comma: bool) -> np.float32:
    """The probability of an I tag, at a word with `left` words to go, itself included.

    Treebanks differ on a closing comma, so here a comma is inside only if the next word is.
    """
    return np.float32(0) if left <= is_comma else min(table[row, tag], table[row + is_comma, tag])


@kernel
def _plausible(tags: _Tags, start: Ints) -> Ints:
    """[3, spans]: the predicate, start and end. `start` [predicates] is that of its sentence."""
    shift, stop, _, table, is_comma = tags
    found, count = np.empty((3, _MOST_SPANS_PER_WORD * len(table)), np.int32), 0
    for predicate in range(len(start)):
        most = count + _MOST_SPANS_PER_WORD * (stop[predicate] - start[predicate])
        for first in range(start[predicate], stop[predicate]):
            last, going = first, table[first + shift[predicate], 1]
            while going > PLAUSIBLE and count < most:
                row, left = last + shift[predicate], stop[predicate] - last
                inside = table[row, 1] + _continues(table, row, 2, left, is_comma[last])
                going = _continues(table, row + 1, 2, left - 1, is_comma[last + 1])
                if inside - going > PLAUSIBLE or going <= PLAUSIBLE:
                    found[0, count], found[1, count], found[2, count] = predicate, first, last + 1
                    count += 1
                last += 1
    return found[:, :count].copy()


@kernel
def _support(tags: _Tags, table: Floats, spans: Spans, columns: Ints) -> Floats:
    shift, stop, _, _, is_comma = tags
    support = np.empty((3, len(columns)), np.float32)
    for span in range(len(columns)):
        predicate, first, end, tag = (
            spans.predicate[span],
            spans.start[span],
            spans.end[span],
            2 * columns[span],
        )
        holds, continues = np.float32(1), np.float32(0)
        for word in range(first, end):
            continues = _continues(
                table, word + shift[predicate], tag, stop[predicate] - word, is_comma[word]
            )
            if word > first and continues < holds:
                holds = continues
        after = _continues(table, end + shift[predicate], tag, stop[predicate] - end, is_comma[end])
        support[0, span], support[1, span] = table[first + shift[predicate], tag - 1], holds
        support[2, span] = max(table[end - 1 + shift[predicate], tag - 1] + continues - after, 0)
    return support


@kernel
def _fills(tags: _Tags, spans: Spans) -> Floats:
    fills = np.zeros((len(spans.predicate), 1 + tags.of_role.shape[1] // 2), np.float32)
    total = np.empty(tags.of_role.shape[1], np.float32)
    for span in range(len(fills)):
        predicate, start, end = spans.predicate[span], spans.start[span], spans.end[span]
        for tag in range(len(total)):
            total[tag] = 0
        for word in range(start, end):
            row = np.uint32(word + tags.shift[predicate])
            for tag in range(len(total)):
                total[tag] += tags.of_role[row, tag]
        for column in range(1, fills.shape[1]):
            fills[span, column] = (total[2 * column - 1] + total[2 * column]) / (end - start)
        fills[span, 0] = 1 - total[0] / (end - start)
    return fills
