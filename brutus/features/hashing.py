"""From templates and columns to hashed features. Nothing here knows any one feature."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from brutus.core.arrays import Hashes, Ints, kernel
from brutus.features.symbols import mix, symbols

_BLOCK = 256  # rows whose features stay in the cache until they have been scored


def hash_features(
    templates: Sequence[str],
    verb: Ints,
    of_verb: Mapping[str, Hashes],
    of_row: Mapping[str, Hashes],
) -> Iterator[Hashes]:
    """Blocks [templates, rows], zero where a feature does not fire. Each row belongs to a `verb`.

    A template is the names of the columns that it conjoins, with spaces between them.
    """
    own, shared, seeds, members = _compile(tuple(templates), frozenset(of_row), frozenset(of_verb))
    rows = np.array([of_row[name] for name in own], np.uint64).reshape(len(own), len(verb))
    verbs = np.array([of_verb[name] for name in shared], np.uint64, ndmin=2)[: len(shared)]
    for first in range(0, max(len(verb), 1), _BLOCK):
        yield _conjoin(rows, verbs, verb[first : first + _BLOCK], first, seeds, members)


@cache
def _compile(
    templates: tuple[str, ...], of_row: frozenset[str], of_verb: frozenset[str]
) -> tuple[list[str], list[str], Hashes, Ints]:
    """The columns of rows and of verbs that are read, and each template's seed and members."""
    names = {name for template in templates for name in template.split()}
    own, shared = sorted(names & of_row), sorted(names & of_verb - of_row)
    number = {name: place for place, name in enumerate(own + shared)}
    width = max((len(template.split()) for template in templates), default=0)
    members = np.full((len(templates), width), -1, np.int32)
    for row, listed in zip(members, map(str.split, templates), strict=True):
        row[: len(listed)] = [number.get(name, len(number)) for name in listed]
    # Columns such as any_relation1 and any_relation2 are one bag, and share their weights.
    seeds = symbols(re.sub(r"(any_[a-z]+)\d", r"\1", template) for template in templates)
    return own, shared, seeds, members


@kernel
def _conjoin(
    of_row: Hashes, of_verb: Hashes, verb: Ints, first: int, seeds: Hashes, members: Ints
) -> Hashes:
    """Mix each template's members [templates, width] into its seed, for rows from `first` on.

    Members number the columns of `of_row`, then those of `of_verb`, then one that is absent.
    """
    count = len(verb)
    columns = np.zeros((len(of_row) + len(of_verb) + 1, count), np.uint64)
    for column in range(len(of_row)):
        for row in range(count):
            columns[column, row] = of_row[column, np.uint64(first + row)]
    for column in range(len(of_verb)):
        for row in range(count):
            columns[len(of_row) + column, row] = of_verb[column, np.uint32(verb[row])]
    features = np.empty((len(seeds), count), np.uint64)
    for template in range(len(seeds)):
        for row in range(count):
            features[template, row] = seeds[template]
        for member in members[template]:
            if member >= 0:
                for row in range(count):
                    features[template, row] = mix(features[template, row], columns[member, row])
    return features
