"""From templates and columns to hashed features. Nothing here knows any one feature."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from brutus.core.arrays import Hashes, Ints, kernel
from brutus.features.symbols import mix, symbols

_BLOCK = 64  # rows mixed in one vectorised loop; their features stay in the cache


def hash_features(
    templates: Sequence[str],
    verb: Ints,
    of_verb: Mapping[str, Hashes],
    of_row: Mapping[str, Hashes],
) -> Hashes:
    """[rows, templates], zero where a feature does not fire. Each row belongs to a `verb`.

    A template is the names of the columns that it conjoins, with spaces between them.
    """
    names, seeds, members = _compile(tuple(templates))
    columns = np.zeros((len(names), len(verb)), np.uint64)
    for values, name in zip(columns, names, strict=True):
        if name in of_row:
            values[:] = of_row[name]
        elif name in of_verb:
            values[:] = of_verb[name][verb]
    return _conjoin(columns, seeds, members)


@cache
def _compile(templates: tuple[str, ...]) -> tuple[list[str], Hashes, Ints]:
    names = sorted({name for template in templates for name in template.split()})
    width = max((len(template.split()) for template in templates), default=0)
    members = np.full((len(templates), width), -1, np.int32)
    for row, template in zip(members, templates, strict=True):
        row[: len(template.split())] = [names.index(name) for name in template.split()]
    # Columns such as any_relation1 and any_relation2 are one bag, and share their weights.
    seeds = symbols(re.sub(r"(any_[a-z]+)\d", r"\1", template) for template in templates)
    return names, seeds, members


@kernel
def _conjoin(columns: Hashes, seeds: Hashes, members: Ints) -> Hashes:
    """Mix each template's members [templates, width] of columns [columns, rows] into its seed."""
    features = np.empty((columns.shape[1], len(seeds)), np.uint64)
    feature = np.empty(_BLOCK, np.uint64)
    for first in range(0, columns.shape[1], _BLOCK):
        rows = min(_BLOCK, columns.shape[1] - first)
        for template in range(len(seeds)):
            for row in range(rows):
                feature[row] = seeds[template]
            for place in range(members.shape[1]):
                if members[template, place] >= 0:
                    column = columns[members[template, place], first:]
                    for row in range(rows):
                        feature[row] = mix(feature[row], column[row])
            for row in range(rows):
                features[np.uint32(first + row), template] = feature[row]
    return features
