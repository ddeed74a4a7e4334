"""The best dependency tree with a single root."""

import numpy as np

from brutus.core.arrays import Floats, Ints, kernel

COMPLETE, INCOMPLETE = 0, 1


@kernel
def best_heads(arc_logits: Floats, first_word: Ints) -> Ints:
    """Each word's head in its sentence, or -1. arc_logits [words, 1 + longest] has the root first.

    If every word's best head already makes a tree, that is the answer, projective or not.
    Otherwise it is the best projective tree (Eisner 1996).
    """
    heads = np.empty(len(arc_logits), np.int32)
    for sentence in range(len(first_word) - 1):
        start, end = first_word[sentence], first_word[sentence + 1]
        for word in range(start, end):
            best = 0
            for other in range(1, 1 + end - start):
                if arc_logits[word, other] > arc_logits[word, best]:
                    best = other
            heads[word] = best - 1
        if not _is_tree(heads[start:end]):
            _eisner(arc_logits[start:end], heads[start:end])
    return heads


@kernel
def _is_tree(heads: Ints) -> bool:
    roots = 0
    for word in range(len(heads)):
        roots += heads[word] < 0
        above, steps = heads[word], 0
        while above >= 0:
            above, steps = heads[above], steps + 1
            if steps > len(heads):
                return False
    return roots <= 1


@kernel
def _eisner(scores: Floats, heads: Ints) -> None:
    """Fills heads [n]. The chart at [kind, h, e] is for the span from its head h to its edge e."""
    n = len(heads)
    chart = np.empty((2, n, n), np.float32)
    by_edge = np.empty((n, n), np.float32)  # the complete spans again, at [e, h], to read by row
    split = np.empty((2, n, n), np.int32)
    for word in range(n):
        chart[COMPLETE, word, word] = by_edge[word, word] = 0
    for width in range(1, n):
        for left in range(n - width):
            right = left + width
            best, at = np.float32(-np.inf), left
            for middle in range(left, right):
                total = chart[COMPLETE, left, middle] + chart[COMPLETE, right, middle + 1]
                if total > best:
                    best, at = total, middle
            chart[INCOMPLETE, left, right] = best + scores[right, left + 1]
            chart[INCOMPLETE, right, left] = best + scores[left, right + 1]
            split[INCOMPLETE, left, right], split[INCOMPLETE, right, left] = at, at + 1
            for head, edge, first in ((left, right, left + 1), (right, left, left)):
                best, at = np.float32(-np.inf), first
                for middle in range(first, first + width):
                    total = chart[INCOMPLETE, head, middle] + by_edge[edge, middle]
                    if total > best:
                        best, at = total, middle
                chart[COMPLETE, head, edge] = by_edge[edge, head] = best
                split[COMPLETE, head, edge] = at
    best, root = np.float32(-np.inf), 0
    for word in range(n):
        total = scores[word, 0] + by_edge[0, word] + by_edge[n - 1, word]
        if total > best:
            best, root = total, word
    heads[root] = -1
    waiting = np.empty((2 * n + 2, 2), np.int32)  # complete spans, as head and edge
    waiting[0, 0], waiting[0, 1], waiting[1, 0], waiting[1, 1] = root, 0, root, n - 1
    depth = 2
    while depth:
        depth -= 1
        head, edge = waiting[depth, 0], waiting[depth, 1]
        if head != edge:
            dependent = split[COMPLETE, head, edge]
            heads[dependent], inner = head, split[INCOMPLETE, head, dependent]
            waiting[depth, 1] = inner
            waiting[depth + 1, 0] = waiting[depth + 2, 0] = dependent
            waiting[depth + 1, 1] = inner + (1 if head < edge else -1)
            waiting[depth + 2, 1] = edge
            depth += 3
