"""The best consistent set of arguments for each predicate."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from brutus.core.arrays import Flags, Ints, kernel
from brutus.core.propositions import LIGHT_VERB_NOUN, base_role, is_light_verb
from brutus.core.strings import Strings
from brutus.model.lexicon import CORE_ROLES, Lexicon

BY_QUOTATION, BY_CONTROL = -1, -2  # the rules that give arguments

_SETS = 1 << len(CORE_ROLES)
_TAKES = {role: 1 << place for place, role in enumerate(CORE_ROLES)}
_NEEDS = {f"C-{role}": bit for role, bit in _TAKES.items()}


class Arguments(NamedTuple):
    """Words are numbered through the batch."""

    predicate: Ints  # an index into the predicates
    role: Strings
    start: Ints
    end: Ints
    confidence: NDArray[np.float64]
    row: np.ndarray  # what gave it: the ranker's offer, or else the candidate, or a rule

    def take(self, rows: np.ndarray) -> Arguments:
        return Arguments(self.predicate[rows], self.role.at(rows), *(c[rows] for c in self[2:]))


def allowed_roles(lexicon: Lexicon, rolesets: Strings, roles: Sequence[str]) -> Flags:
    """[predicates, roles]: the modifiers, and the core roles of each predicate's roleset."""
    senses = map(lexicon.sense, rolesets.values)
    rows = b"".join(_allowed(s.roles, is_light_verb(s.roleset), tuple(roles)) for s in senses)
    return np.frombuffer(rows, np.bool_).reshape(-1, len(roles))[rolesets.codes]


def decode(options: Arguments, gain: np.ndarray, predicates: Ints) -> Arguments:
    """The options with the highest total gain, by predicate and then from left to right.

    A predicate's arguments overlap neither each other nor its word in `predicates`, repeat no core
    role, and continue only a core role that has begun.
    """
    word = predicates[options.predicate]
    usable = np.flatnonzero((options.end <= word) | (word < options.start))
    order = usable[np.lexsort((options.end[usable], options.predicate[usable]))]
    predicate, role, start, end, _, _ = options = options.take(order)
    bits = role.lookup(_TAKES), role.lookup(_NEEDS)
    return options.take(_best_sets(predicate, start, end, *bits, gain[order].astype(np.float64)))


@cache
def _allowed(core: tuple[str, ...], is_light: bool, roles: tuple[str, ...]) -> bytes:
    barred = {*CORE_ROLES, *([] if is_light else [LIGHT_VERB_NOUN])}.difference(core)
    return bytes(base_role(role) not in barred for role in roles)


@kernel
def _best_sets(
    predicate: Ints, start: Ints, end: Ints, takes: Ints, needs: Ints, gain: np.ndarray
) -> Flags:
    """Weighted interval scheduling with the set of core roles as state.

    All arrays are [options], sorted by predicate and then by end.
    """
    chosen = np.zeros(len(predicate), np.bool_)
    first = 0
    while first < len(predicate):
        count = 1
        while first + count < len(predicate) and predicate[first + count] == predicate[first]:
            count += 1
        # best[k, used]: the most that the first k options gain with exactly these core roles.
        best = np.full((count + 1, _SETS), -np.inf)
        best[0, 0] = 0.0
        clear = np.zeros(count, np.int32)  # how many options end before each one starts
        for k in range(count):
            option = first + k
            while end[first + clear[k]] <= start[option] and clear[k] < k:
                clear[k] += 1
            for used in range(_SETS):
                best[k + 1, used] = best[k, used]
                if used & takes[option] == takes[option] and used & needs[option] == needs[option]:
                    total = best[clear[k], used ^ takes[option]] + gain[option]
                    best[k + 1, used] = max(best[k, used], total)
        k, used = count, 0
        for other in range(_SETS):
            if best[count, other] > best[count, used]:
                used = other
        while k > 0:
            if best[k, used] == best[k - 1, used]:
                k -= 1
            else:
                chosen[first + k - 1] = True
                k, used = clear[k - 1], used ^ takes[first + k - 1]
        first += count
    return chosen
