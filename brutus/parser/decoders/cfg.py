"""The best set of CFG brackets, by CKY over span scores."""

import numpy as np

from brutus.core.arrays import Floats, Ints, kernel


def best_brackets(span_logits: Floats) -> tuple[Ints, Ints]:
    """The starts and ends, in post-order, of the non-crossing spans with the highest total.

    span_logits [n, n] has at [i, j] the log-odds that words i to j inclusive are a constituent.
    The spans returned are half-open, and the last is always the whole sentence.
    """
    return _cky(np.ascontiguousarray(span_logits, np.float32))


@kernel
def _cky(span_logits: Floats) -> tuple[Ints, Ints]:
    n = len(span_logits)
    best = np.empty((n, n), np.float32)  # at [i, j] and [j, i], so that both parts are read by row
    split = np.empty((n, n), np.int32)  # the last word of the left part
    for width in range(n):
        for first in range(n - width):
            last = first + width
            inside, split[first, last] = np.float32(0), first
            for middle in range(first, last):
                total = best[first, middle] + best[last, middle + 1]
                if total > inside:
                    inside, split[first, last] = total, middle
            if span_logits[first, last] > 0:
                inside += span_logits[first, last]
            best[first, last] = best[last, first] = inside
    # Parents before children and right before left is post-order backwards.
    starts, ends = np.empty(2 * n, np.int32), np.empty(2 * n, np.int32)
    waiting = np.empty((n + 1, 2), np.int32)
    waiting[0, 0], waiting[0, 1] = 0, n - 1
    depth, found = min(n, 1), 2 * n
    while depth:
        depth -= 1
        first, last = waiting[depth, 0], waiting[depth, 1]
        if span_logits[first, last] > 0 or last - first == n - 1:
            found -= 1
            starts[found], ends[found] = first, last + 1
        if first < last:
            waiting[depth, 1] = split[first, last]
            waiting[depth + 1, 0], waiting[depth + 1, 1] = split[first, last] + 1, last
            depth += 2
    return starts[found:], ends[found:]
