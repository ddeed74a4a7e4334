"""What the CFG brackets and the dependency tree say about each span of a CCG derivation."""

import numpy as np

from brutus.core.arrays import Flags, Floats, Ints, kernel


@kernel
def crossed_brackets(span_logits: Floats, starts: Ints, ends: Ints, offset: int) -> Floats:
    """[first, last]: the log-odds of the surest bracket that the span crosses, or 0.

    The brackets' words count from `offset`.
    """
    n = len(span_logits)
    crossed = np.zeros((n, n), np.float32)
    for bracket in range(len(starts)):
        start, end = starts[bracket] - offset, ends[bracket] - offset
        logit = span_logits[start, end - 1]
        for first in range(end if end - start > 1 else 0):
            if first != start:
                low, high = (start, end - 1) if first < start else (end, n)
                for last in range(low, high):
                    crossed[first, last] = max(crossed[first, last], logit)
    return crossed


@kernel
def span_gains(
    span_logits: Floats,
    heads: Ints,
    is_punctuation: Flags,
    bracket_weight: float,
    dependency_weight: float,
) -> Floats:
    """[first, last]: what a derivation gains by having this span as a node.

    It gains as far as the span is likely to be a CFG constituent. It loses if, punctuation aside,
    more than one of the span's words is linked to the rest of the sentence. That holds whichever
    of its words the dependency scheme and CCG take for the head.
    """
    n = len(heads)
    lowest, highest = np.empty(n, np.int32), np.empty(n, np.int32)  # of the words linked to each
    for word in range(n):
        lowest[word] = highest[word] = word
    for word in range(n):
        head = heads[word]
        if not is_punctuation[word]:
            lowest[word], highest[word] = min(lowest[word], head), max(highest[word], head)
            if head >= 0:
                lowest[head], highest[head] = min(lowest[head], word), max(highest[head], word)
    gains = np.zeros((n, n), np.float32)
    closing = np.zeros(n, np.int32)  # how many words of the span have their last link here
    for first in range(n):
        linked = 0
        for last in range(first, n):
            if not is_punctuation[last]:
                linked += 1
                if lowest[last] >= first:
                    closing[highest[last]] += 1
            linked -= closing[last]
            closing[last] = 0
            logit = min(span_logits[first, last], 20)
            if first < last and logit > -4:
                gains[first, last] = bracket_weight * np.log1p(np.exp(logit))
            if linked > 1:
                gains[first, last] -= dependency_weight
    return gains
