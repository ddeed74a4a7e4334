"""The spans that the encoder's role tags allow, and how well the tags support any span."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Floats, Ints, kernel, offsets_of
from brutus.features import attributes
from brutus.features.batch import Batch
from brutus.parser.evidence import Evidence

_PLAUSIBLE = 0.04
_MOST_SPANS_PER_WORD = 2  # text that makes no sense leaves the tagger unsure of everything


class Spans(NamedTuple):
    """Words are numbered through the batch."""

    verb: Ints  # an index into the verbs
    start: Ints
    end: Ints


class Support(NamedTuple):
    """Probabilities [spans, 1 + roles]: for an argument of any role, then for each role."""

    opens: Floats  # that one starts at the first word
    holds: Floats  # that it goes on at the word where that is least likely
    closes: Floats  # that it stops at the last word
    fills: Floats  # that a word is inside one, on average


class RoleTags:
    """Each verb's tags, as rows [pairs of a verb and a word of its sentence, 1 + roles]."""

    def __init__(self, batch: Batch, evidence: Sequence[Evidence | None], verbs: Ints) -> None:
        self._first_word = batch.sentence_start[verbs]
        self._first_row = offsets_of(batch.sentence_end[verbs] - self._first_word)
        first_verb = np.searchsorted(batch.sentence_of[verbs], np.arange(len(evidence) + 1))
        own = np.split(verbs - self._first_word, first_verb[1:-1])
        asked = [(one, its) for one, its in zip(evidence, own, strict=True) if one and len(its)]
        heads = asked[0][0].heads
        self._columns = {role: column for column, role in enumerate(heads.roles, 1)}
        tags = np.concatenate(heads.role_tags(*zip(*asked, strict=True)))
        self._begins, self._continues = _by_role(tags)
        # Treebanks differ on a closing comma, so here a comma is inside only if the next word is.
        shift = np.repeat(self._first_word - self._first_row[:-1], np.diff(self._first_row))
        commas = np.flatnonzero(batch.kind[np.arange(len(tags)) + shift] == attributes.COMMA_MARK)
        last = np.isin(commas + 1, self._first_row)
        following = self._continues[np.where(last, commas, commas + 1)] * ~last[:, None]
        self._continues[commas] = np.minimum(self._continues[commas], following)

    def columns(self, roles: Sequence[str]) -> Ints:
        """Each role's column, or 0 if the tagger lacks it."""
        return np.array([self._columns.get(role, 0) for role in roles])

    def inside(self, verb: Ints, word: Ints) -> Floats:
        rows = word + self._first_row[verb] - self._first_word[verb]
        return self._begins[rows] + self._continues[rows]

    def plausible(self) -> Spans:
        verb, start, end = _plausible(self._first_row, self._begins, self._continues)
        shift = self._first_word[verb] - self._first_row[verb]
        return Spans(verb, start + shift, end + shift)

    def support(self, spans: Spans, columns: int | None = None) -> Support:
        shift = self._first_row[spans.verb] - self._first_word[spans.verb]
        rows = spans.start + shift, spans.end + shift, self._first_row[spans.verb + 1]
        columns = columns or self._begins.shape[1]
        return Support(*_support(*rows, self._begins, self._continues, columns))


def without_closing_comma(batch: Batch, start: Ints, end: Ints) -> Ints:
    """The spans' ends. Spans are compared without such a comma, and a rule adds it afterwards."""
    closed = (batch.kind[end - 1] == attributes.COMMA_MARK) & (end - start > 1)
    return np.where(closed, end - 1, end)


@kernel
def _by_role(tags: Floats) -> tuple[Floats, Floats]:
    """From BIO probabilities [rows, 1 + 2 * roles], those of B and of I, each led by its sum."""
    begins = np.zeros((len(tags), 1 + tags.shape[1] // 2), np.float32)
    continues = begins.copy()
    for row in range(len(tags)):
        for role in range(1, begins.shape[1]):
            begins[row, role], continues[row, role] = tags[row, 2 * role - 1], tags[row, 2 * role]
            begins[row, 0] += begins[row, role]
            continues[row, 0] += continues[row, role]
    return begins, continues


@kernel
def _plausible(first_row: Ints, begins: Floats, continues: Floats) -> Ints:
    """[3, spans]: the verb, first row and end row of each run that may open, hold and close."""
    found = np.empty((3, _MOST_SPANS_PER_WORD * len(begins)), np.int32)
    count = 0
    for verb in range(len(first_row) - 1):
        stop = first_row[verb + 1]
        most = count + _MOST_SPANS_PER_WORD * (stop - first_row[verb])
        for first in range(first_row[verb], stop):
            last, going = first, begins[first, 0]
            while going > _PLAUSIBLE and count < most:
                going = continues[last + 1, 0] if last + 1 < stop else np.float32(0)
                if begins[last, 0] + continues[last, 0] - going > _PLAUSIBLE or going <= _PLAUSIBLE:
                    found[0, count], found[1, count], found[2, count] = verb, first, last + 1
                    count += 1
                last += 1
    return found[:, :count].copy()


@kernel
def _support(
    start: Ints, end: Ints, stop: Ints, begins: Floats, continues: Floats, columns: int
) -> Floats:
    """`Support` for rows `start` to `end` [spans], whose verb's rows end at `stop`."""
    support = np.zeros((4, len(start), columns), np.float32)
    for span in range(len(start)):
        first, last = start[span], end[span] - 1
        opens, holds = support[0, span], support[1, span]
        closes, fills = support[2, span], support[3, span]
        for role in range(len(opens)):
            opens[role], holds[role] = begins[first, role], 1
            after = continues[last + 1, role] if last + 1 < stop[span] else np.float32(0)
            closes[role] = max(begins[last, role] + continues[last, role] - after, 0)
        for row in range(first, last + 1):
            for role in range(len(opens)):
                fills[role] += (begins[row, role] + continues[row, role]) / (last + 1 - first)
                if row > first:
                    holds[role] = min(holds[role], continues[row, role])
    return support
