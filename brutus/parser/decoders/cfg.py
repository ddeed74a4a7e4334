"""The best set of CFG brackets, by CKY over span scores."""

import numpy as np

from brutus.core.arrays import Floats, Ints, kernel


@kernel
def best_brackets(span_logits: Floats, first_word: Ints) -> Ints:
    """[3, nodes]: the start, end and arity of each word and phrase, in post-order.

    span_logits [words, longest] has at [word, j] the log-odds of a constituent from that word to
    word j of its sentence. A sentence's phrases are itself and the non-crossing spans with the
    highest total.
    """
    nodes = np.empty((3, 3 * len(span_logits)), np.int32)
    waiting = np.empty((span_logits.shape[1] + 1, 3), np.int32)  # first word, last word, parent
    made = nodes.shape[1]
    # Parents before children and right before left is post-order backwards.
    for sentence in range(len(first_word) - 2, -1, -1):
        offset = first_word[sentence]
        logits = span_logits[offset : first_word[sentence + 1]]
        best, depth = _cky(logits), 1
        waiting[0, 0], waiting[0, 1], waiting[0, 2] = 0, len(logits) - 1, -1
        while depth:
            depth -= 1
            first, last, parent = waiting[depth, 0], waiting[depth, 1], waiting[depth, 2]
            is_phrase = logits[first, last] > 0 or parent < 0
            for _ in range(is_phrase + (first == last)):
                made -= 1
                nodes[0, made], nodes[1, made], nodes[2, made] = (
                    offset + first,
                    offset + last + 1,
                    0,
                )
                if parent >= 0:
                    nodes[2, parent] += 1
                parent = made
            if first < last:
                split, most = first, np.float32(0)
                for middle in range(first, last):
                    if best[first, middle] + best[middle + 1, last] > most:
                        split, most = middle, best[first, middle] + best[middle + 1, last]
                waiting[depth, 1], waiting[depth, 2] = split, parent
                depth += 2
                waiting[depth - 1, 0], waiting[depth - 1, 1] = split + 1, last
                waiting[depth - 1, 2] = parent
    return nodes[:, made:].copy()


@kernel
def _cky(span_logits: Floats) -> Floats:
    """[first, last]: the highest total within each span."""
    n = len(span_logits)
    best = np.zeros((n, n), np.float32)
    for first in range(n - 1, -1, -1):
        for middle in range(first, n):
            if span_logits[first, middle] > 0:
                best[first, middle] += span_logits[first, middle]
            # That span is now complete. Extending it along a whole row is vectorised.
            left, row, right = best[first, middle], best[first], best[min(middle + 1, n - 1)]
            for last in range(np.uint32(middle + 1), np.uint32(n)):
                row[last] = max(row[last], left + right[last])
    return best
