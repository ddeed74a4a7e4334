"""The best consistent set of arguments for each verb."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Ints, kernel
from brutus.core.propositions import base_role
from brutus.model.lexicon import CORE_ROLES, Lexicon

_SETS = 1 << len(CORE_ROLES)


class Options(NamedTuple):
    """Possible arguments, in any order. Several may share a span."""

    verb: Ints  # an index into the verbs
    role: Ints  # an index into the roles
    start: Ints
    end: Ints
    gain: Floats  # over leaving it out


def allowed_roles(lexicon: Lexicon, rolesets: Iterable[str], roles: Sequence[str]) -> Flags:
    """[verbs, roles]: every modifier, and the core roles of each verb's roleset."""
    listed = tuple(roles)
    rows = b"".join(_allowed(lexicon.sense(roleset).roles, listed) for roleset in rolesets)
    return np.frombuffer(rows, np.bool_).reshape(-1, len(roles))


def decode(options: Options, roles: Sequence[str], verbs: Ints, allowed: Flags) -> Ints:
    """The options with the highest total gain, as indexes, by verb and then from left to right.

    A verb's arguments overlap neither each other nor its word in `verbs`, use only `allowed`
    [verbs, roles], repeat no core role, and continue only a core role that has begun.
    """
    verb, role, start, end, gain = options
    word = verbs[verb]
    usable = np.flatnonzero(allowed[verb, role] & ((end <= word) | (word < start)))
    order = usable[np.lexsort((end[usable], verb[usable]))]
    takes, needs = _core_bits(tuple(roles))
    chosen = _best_sets(
        verb[order].astype(np.int32),
        start[order].astype(np.int32),
        end[order].astype(np.int32),
        takes[role[order]],
        needs[role[order]],
        gain[order].astype(np.float64),
    )
    return order[chosen].astype(np.int32)


@cache
def _allowed(core: tuple[str, ...], roles: tuple[str, ...]) -> bytes:
    return bytes(base_role(role) in core or base_role(role) not in CORE_ROLES for role in roles)


@cache
def _core_bits(roles: tuple[str, ...]) -> tuple[Ints, Ints]:
    """For each role, the bit of the core role that it is, and of the one that it continues."""
    bit = {role: 1 << place for place, role in enumerate(CORE_ROLES)}
    takes = [bit.get(role, 0) for role in roles]
    needs = [bit.get(base_role(role), 0) if role.startswith("C-") else 0 for role in roles]
    return np.array(takes, np.int32), np.array(needs, np.int32)


@kernel
def _best_sets(
    verb: Ints, start: Ints, end: Ints, takes: Ints, needs: Ints, gain: np.ndarray
) -> Flags:
    """Weighted interval scheduling with the set of core roles as state.

    All arrays are [options], sorted by verb and then by end.
    """
    chosen = np.zeros(len(verb), np.bool_)
    first = 0
    while first < len(verb):
        count = 1
        while first + count < len(verb) and verb[first + count] == verb[first]:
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
