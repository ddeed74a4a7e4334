"""What training should predict for each candidate, found from PropBank's spans."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags
from brutus.core.propositions import Proposition, base_role, is_core
from brutus.features.batch import Batch
from brutus.features.edges import trim
from brutus.features.extraction import Features
from brutus.features.verb_columns import fillers

NO_ROLE = "-"
_MOST_PIECES = 4


class Targets(NamedTuple):
    role: list[str | None]  # [candidates]
    exact: Flags  # [candidates], whether projecting the word gives the gold span, or a piece of it
    mapping: list[str]  # [verbs]


class _Phrase(NamedTuple):
    """A candidate's span, without punctuation at its edges."""

    start: int
    end: int
    candidate: int


def spell_mapping(roles: Sequence[str]) -> str:
    return f"[{','.join(roles)}]"


def mapping_roles(mapping: str) -> list[str]:
    return mapping[1:-1].split(",")


def find_targets(batch: Batch, features: Features, gold: Sequence[Proposition]) -> Targets:
    """Give each gold argument to the candidate that heads it. `gold` has one entry per verb."""
    candidates, verbs = features.candidates, features.verbs
    first = np.searchsorted(candidates.verb, np.arange(len(verbs) + 1)).tolist()
    words, edges = candidates.word.tolist(), trim(batch, candidates.start, candidates.end)
    phrases = list(
        map(_Phrase, edges[0].tolist(), edges[1].tolist(), range(len(words)), strict=True)
    )
    offsets = batch.sentence_start[verbs].tolist()
    spans = [
        (argument.start + offset, argument.end + offset)
        for proposition, offset in zip(gold, offsets, strict=True)
        for argument in proposition.arguments
    ]
    gold_edges = trim(batch, *np.array(spans, np.int32).reshape(-1, 2).T)
    gold_spans = zip(gold_edges[0].tolist(), gold_edges[1].tolist(), strict=True)

    targets = Targets([None] * len(words), np.zeros(len(words), np.bool_), [])
    for index, filler in enumerate(fillers(batch, verbs).T.tolist()):
        own, role_at = phrases[first[index] : first[index + 1]], dict[int, str]()
        for argument in gold[index].arguments:
            start, end = next(gold_spans)
            role_at |= dict.fromkeys(range(start, end), argument.role)
            inside = [phrase for phrase in own if start <= words[phrase.candidate] < end]
            pieces = _tile(batch, inside, start, end)
            exact = 0 < len(pieces) <= (_MOST_PIECES if is_core(base_role(argument.role)) else 1)
            if inside and not exact:
                pieces = [max(inside, key=lambda phrase: _overlap(phrase, start, end))]
            for place, piece in enumerate(pieces):
                role = f"C-{base_role(argument.role)}" if place else argument.role
                targets.role[piece.candidate], targets.exact[piece.candidate] = role, exact
                role_at[words[piece.candidate]] = role
        slots = len(batch.describe(verbs[index]).arguments)
        targets.mapping.append(spell_mapping([role_at.get(w, NO_ROLE) for w in filler[:slots]]))
    return targets


def _tile(batch: Batch, phrases: Sequence[_Phrase], start: int, end: int) -> list[_Phrase]:
    """The longest phrases that fill a span from left to right, or none if they cannot.

    A derivation splits the small clause of "wants him to go", which PropBank keeps whole. Its later
    pieces are trained as continuations, and labeling joins continuations that touch.
    """
    pieces = []
    while start < end:
        fitting = [phrase for phrase in phrases if phrase.start == start and phrase.end <= end]
        if fitting:
            pieces.append(max(fitting))
            start = pieces[-1].end
        elif batch.is_punctuation[start]:
            start += 1
        else:
            return []
    return pieces


def _overlap(phrase: _Phrase, start: int, end: int) -> float:
    shared = min(phrase.end, end) - max(phrase.start, start)
    return shared / (max(phrase.end, end) - min(phrase.start, start))
