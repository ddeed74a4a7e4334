"""A CKY chart over supertags, with a beam in each cell and a cap on its work."""

from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Floats, Ints, kernel
from brutus.parser.decoders.grammar import Tables

CATEGORY, LEFT, RIGHT = range(3)  # an item's columns; a missing child is -1
FRAGMENT_COST = 8.0  # of each glued piece
NO_ROOT_COST = 4.0  # more, at most, for a piece that is unlike a sentence


class Beam(NamedTuple):
    """How widely to search. Margins are in log-odds."""

    margin: float  # how far below the best of its cell an item may be
    items: int  # how many a cell keeps, and as many again from unary rules
    crossing: float  # no span may cross a bracket that is surer than this
    work: int  # how many pairs of items may be tried, per word


@kernel
def fill_chart(
    tables: Tables,
    supertag_logits: Floats,
    likeliest: Ints,
    gains: Floats,
    crossed: Floats,
    beam: Beam,
) -> tuple[Ints, Floats, Ints]:
    """The items [items, 3], their scores, and each cell's range of items [first, last, 2].

    supertag_logits is [n, supertags], with each row's highest at likeliest [n].
    gains and crossed are [first, last].
    """
    first_rule, parent, cost, is_last, _, _ = tables
    n, size = len(likeliest), len(first_rule)
    items = np.empty((n * (n + 1) * beam.items, 3), np.int32)
    scores = np.empty(len(items), np.float32)
    cells = np.zeros((n, n, 2), np.int32)
    # The best way so far to each category of the cell in hand, and which categories have one.
    best, children = np.empty(size, np.float32), np.empty((size, 2), np.int32)
    reached = np.empty(size, np.int32)
    for category in range(size):
        best[category] = -np.inf
    made, work = 0, beam.work * n
    for width in range(n):
        for first in range(n - width):
            last, count, top = first + width, 0, np.float32(-np.inf)
            if crossed[first, last] > beam.crossing or (width and work < 0):
                continue
            if not width:
                own, highest = likeliest[first], supertag_logits[first, likeliest[first]]
                least = highest - np.float32(beam.margin)
                for category in range(supertag_logits.shape[1]):
                    if supertag_logits[first, category] > least or category == own:
                        best[category] = supertag_logits[first, category] - highest
                        reached[count], children[category, 0], children[category, 1] = (
                            category,
                            -1,
                            -1,
                        )
                        count += 1
                best[own] = 0  # even if its logit is infinite or NaN
            for middle in range(first, last):
                low, high = cells[middle + 1, last, 0], cells[middle + 1, last, 1]
                if low == high:
                    continue
                for left in range(cells[first, middle, 0], cells[first, middle, 1]):
                    work -= high - low
                    if scores[left] + scores[low] < top - beam.margin:
                        continue  # even with the right cell's best item, which is its first
                    row = np.uint32(items[left, CATEGORY])  # unsigned indices need no wrapping
                    for right in range(np.uint32(low), np.uint32(high)):
                        both = scores[left] + scores[right]
                        if both < top - beam.margin:
                            continue  # before the table is read, which is too big for the cache
                        rule = first_rule[row, np.uint32(items[right, CATEGORY])]
                        while rule and both >= top - beam.margin:
                            category, score = parent[rule], both - cost[rule]
                            if score > best[category]:
                                if best[category] == -np.inf:
                                    reached[count] = category
                                    count += 1
                                best[category], top = score, max(top, score)
                                children[category, 0], children[category, 1] = left, right
                            rule = 0 if is_last[rule] else rule + 1
            if not count:
                continue
            start = made
            for place in range(min(count, beam.items)):
                for other in range(place + 1, count):
                    if best[reached[other]] > best[reached[place]]:
                        reached[place], reached[other] = reached[other], reached[place]
                category = reached[place]
                if best[category] < best[reached[0]] - beam.margin:
                    break
                items[made, CATEGORY] = category
                items[made, LEFT], items[made, RIGHT] = children[category, 0], children[category, 1]
                scores[made] = best[category] + gains[first, last]
                made += 1
            for place in range(count):
                best[reached[place]] = -np.inf
            made = _add_unary(tables, items, scores, start, made, beam)
            cells[first, last, 0], cells[first, last, 1] = start, made
    return items[:made], scores[:made], cells


@kernel
def _add_unary(
    tables: Tables, items: Ints, scores: Floats, start: int, end: int, beam: Beam
) -> int:
    """Extends the cell items[start:end], whose best item is its first, and gives its new end."""
    child = start
    while child < end:
        rule = tables.first_rule[items[child, CATEGORY], -1]
        while rule and end < start + 2 * beam.items:
            category, score = tables.parent[rule], scores[child] - tables.cost[rule]
            wanted = score >= scores[start] - beam.margin
            for other in range(start, end):
                wanted &= items[other, CATEGORY] != category or scores[other] < score
            if wanted:
                items[end, CATEGORY], items[end, LEFT], items[end, RIGHT] = category, child, -1
                scores[end] = score
                end += 1
            rule = 0 if tables.is_last[rule] else rule + 1
        child += 1
    return end


@kernel
def read_chart(
    root_cost: Floats, items: Ints, scores: Floats, cells: Ints
) -> tuple[Ints, Ints, float, int]:
    """The best sentence, or else the best row of fragments.

    Gives the nodes' categories and arities in post-order, the score, and the number of fragments,
    which is 0 for a full derivation.
    """
    n = len(cells)
    waiting = np.empty(2 * n + 1, np.int32)
    score, fragments, depth = -np.inf, 0, 1
    for item in range(cells[0, n - 1, 0], cells[0, n - 1, 1]):
        if scores[item] - root_cost[items[item, CATEGORY]] > score:
            score, waiting[0] = scores[item] - root_cost[items[item, CATEGORY]], item
    if score == -np.inf:
        # The best row from each word on: its score, its first item, and where that item ends.
        row, piece, rest = np.zeros(n + 1), np.empty(n, np.int32), np.empty(n, np.int32)
        for first in range(n - 1, -1, -1):
            row[first], piece[first], rest[first] = -np.inf, cells[first, first, 0], first + 1
            for last in range(first, n):
                for item in range(cells[first, last, 0], cells[first, last, 1]):
                    cost = FRAGMENT_COST + min(root_cost[items[item, CATEGORY]], NO_ROOT_COST)
                    if scores[item] - cost + row[last + 1] > row[first]:
                        row[first] = scores[item] - cost + row[last + 1]
                        piece[first], rest[first] = item, last + 1
        first = 0
        while first < n:
            waiting[fragments], first = piece[first], rest[first]
            fragments += 1
        score, depth = row[0], fragments
    place = len(items)
    categories, arities = np.empty(place, np.int32), np.empty(place, np.int32)
    while depth:  # parents first and right before left, which is post-order backwards
        depth, place = depth - 1, place - 1
        item = waiting[depth]
        categories[place], arities[place] = items[item, CATEGORY], 0
        for side in range(LEFT, RIGHT + 1):
            if items[item, side] >= 0:
                waiting[depth] = items[item, side]
                depth += 1
                arities[place] += 1
    return categories[place:], arities[place:], score, fragments
