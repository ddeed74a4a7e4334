from itertools import combinations, pairwise

import numpy as np
import pytest

from brutus.core.propositions import is_core
from brutus.core.strings import Strings
from brutus.labeling.decoding import Arguments, allowed_roles, decode
from brutus.model.lexicon import Lexicon, Sense

ROLES = ("ARG0", "ARG1", "ARG2", "ARGM-TMP", "C-ARG1", "R-ARG2")


def is_consistent(options, chosen, word):
    chosen = sorted(chosen, key=lambda option: options.start[option])
    roles = [options.role[option] for option in chosen]
    core = list(filter(is_core, roles))
    return (
        all(options.end[a] <= options.start[b] for a, b in pairwise(chosen))
        and not any(options.start[option] <= word < options.end[option] for option in chosen)
        and len(core) == len(set(core))
        and all("ARG1" in roles[:at] for at, role in enumerate(roles) if role == "C-ARG1")
    )


@pytest.mark.parametrize("seed", range(40))
def test_decoding_finds_the_best_consistent_set(seed):
    random = np.random.default_rng(seed)
    start = random.integers(0, 10, 14, np.int32)
    gain, words = random.normal(1, 1, 14), np.array([3, 8], np.int32)
    role = Strings(random.integers(0, len(ROLES), 14, np.int32), ROLES)
    end = start + random.integers(1, 4, 14, np.int32)
    options = Arguments(random.integers(0, 2, 14, np.int32), role, start, end, gain, np.arange(14))
    chosen = decode(options, gain, words)
    for verb, word in enumerate(words):
        own = np.flatnonzero(options.predicate == verb)
        sets = (list(c) for size in range(len(own) + 1) for c in combinations(own, size))
        best = max(gain[s].sum() for s in sets if is_consistent(options, s, word))
        found = chosen.row[chosen.predicate == verb]
        assert is_consistent(options, found, word)
        assert gain[found].sum() == pytest.approx(best, abs=1e-5)


def test_a_roleset_allows_its_own_core_roles_and_an_unknown_one_allows_all():
    lexicon = Lexicon({"die": (Sense("die.01", roles=("ARG1",)),)})
    allowed = allowed_roles(lexicon, Strings.of(["die.01", "blorp.01"]), ROLES)
    assert allowed.tolist() == [[False, True, False, True, True, False], [True] * 6]
