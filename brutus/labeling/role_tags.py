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

    verb: Ints  # an index into the verbs
    start: Ints
    end: Ints


class _Tags(NamedTuple):
    """A verb's tags for a word are in row `word + shift[verb]`."""

    shift: Ints  # [verbs]
    stop: Ints  # [verbs], where the sentence ends
    of_role: Floats  # [rows, 1 + 2 * roles]: O, then each role's B and I
    of_any: Floats  # [rows, 2]: B and I, summed over the roles
    is_comma: Flags  # [words]


class RoleTags:
    """A role is known by its column, from 1. Column 0 stands for an argument of any role."""

    def __init__(self, batch: Batch, scores: Scores) -> None:
        self._start, tags = batch.sentence_start[scores.predicates], scores.role_tags
        self._columns = {role: column for column, role in enumerate(scores.roles, 1)}
        bounds = scores.first_row - self._start, batch.sentence_end[scores.predicates]
        self._tags = _Tags(*bounds, tags, _sums(tags), batch.kind == attributes.COMMA_MARK)

    def columns(self, roles: Sequence[str]) -> Ints:
        """Each role's column, or 0 if the tagger lacks it."""
        return np.array([self._columns.get(role, 0) for role in roles], np.int32)

    def plausible(self) -> Spans:
        """Each run of words that may open, hold and close an argument."""
        return Spans(*_plausible(self._tags, self._start))

    def support(self, spans: Spans, column: Ints) -> Floats:
        """[3, spans]: the probabilities that an argument in that column opens at the first word,
        holds at the word where that is least likely, and closes at the last word."""
        return _support(self._tags, spans, column)

    def fills(self, spans: Spans) -> Floats:
        """[spans, columns]: the mean probability that a word of the span is in an argument."""
        return _fills(self._tags, spans)


@kernel
def _sums(of_role: Floats) -> Floats:
    sums = np.empty((len(of_role), 2), np.float32)
    for row in range(len(of_role)):
        begins = continues = np.float32(0)
        for column in range(1, of_role.shape[1] // 2 + 1):
            begins += of_role[row, 2 * column - 1]
            continues += of_role[row, 2 * column]
        sums[row, 0], sums[row, 1] = begins, continues
    return sums


@kernel
def _begins(tags: _Tags, verb: int, word: int, column: int) -> np.float32:
    row = word + tags.shift[verb]
    return tags.of_role[row, 2 * column - 1] if column else tags.of_any[row, 0]


@kernel
def _continues(tags: _Tags, verb: int, word: int, column: int) -> np.float32:
    """Treebanks differ on a closing comma, so here a comma is inside only if the next word is."""
    if word >= tags.stop[verb] or (tags.is_comma[word] and word + 1 == tags.stop[verb]):
        return np.float32(0)
    row = word + tags.shift[verb]
    other = row + tags.is_comma[word]
    if column:
        return min(tags.of_role[row, 2 * column], tags.of_role[other, 2 * column])
    return min(tags.of_any[row, 1], tags.of_any[other, 1])


@kernel
def _plausible(tags: _Tags, start: Ints) -> Ints:
    """[3, spans]: the verb, start and end. `start` [verbs] is where each one's sentence starts."""
    found = np.empty((3, _MOST_SPANS_PER_WORD * len(tags.of_any)), np.int32)
    count = 0
    for verb in range(len(start)):
        most = count + _MOST_SPANS_PER_WORD * (tags.stop[verb] - start[verb])
        for first in range(start[verb], tags.stop[verb]):
            last, going = first, _begins(tags, verb, first, 0)
            while going > PLAUSIBLE and count < most:
                inside = _begins(tags, verb, last, 0) + _continues(tags, verb, last, 0)
                going = _continues(tags, verb, last + 1, 0)
                if inside - going > PLAUSIBLE or going <= PLAUSIBLE:
                    found[0, count], found[1, count], found[2, count] = verb, first, last + 1
                    count += 1
                last += 1
    return found[:, :count].copy()


@kernel
def _support(tags: _Tags, spans: Spans, columns: Ints) -> Floats:
    support = np.ones((3, len(columns)), np.float32)
    for span in range(len(columns)):
        verb, last, column = spans.verb[span], spans.end[span] - 1, columns[span]
        support[0, span] = _begins(tags, verb, spans.start[span], column)
        for word in range(spans.start[span] + 1, last + 1):
            support[1, span] = np.minimum(support[1, span], _continues(tags, verb, word, column))
        inside = _begins(tags, verb, last, column) + _continues(tags, verb, last, column)
        support[2, span] = max(inside - _continues(tags, verb, last + 1, column), 0)
    return support


@kernel
def _fills(tags: _Tags, spans: Spans) -> Floats:
    fills = np.zeros((len(spans.verb), 1 + tags.of_role.shape[1] // 2), np.float32)
    total = np.empty(tags.of_role.shape[1], np.float32)
    for span in range(len(fills)):
        verb, start, end = spans.verb[span], spans.start[span], spans.end[span]
        for tag in range(len(total)):
            total[tag] = 0
        for word in range(start, end):
            row = np.uint32(word + tags.shift[verb])
            for tag in range(len(total)):
                total[tag] += tags.of_role[row, tag]
        for column in range(1, fills.shape[1]):
            fills[span, column] = (total[2 * column - 1] + total[2 * column]) / (end - start)
        fills[span, 0] = 1 - total[0] / (end - start)
    return fills
