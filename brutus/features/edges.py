"""Punctuation at the edges of a span, as PropBank has it.

A derivation attaches punctuation anywhere, while PropBank follows the Penn Treebank: a phrase keeps
the partner of a quote or bracket inside it.
"""

import numpy as np

from brutus.core.arrays import Flags, Hashes, Ints, kernel
from brutus.core.forests import Forest
from brutus.features import attributes
from brutus.features.batch import Batch


def trim(batch: Batch, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """The spans without punctuation at their edges. A span of nothing else stays as it is."""
    first, last = batch.next_word[start], batch.previous_word[end - 1]
    worded = first <= last
    return np.where(worded, first, start), np.where(worded, last + 1, end)


def settle_edges(batch: Batch, verb: Ints, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Spans of arguments of the words `verb`, with the punctuation that belongs to them.

    The CFG tree decides for a span that is one of its constituents.
    """
    start, end = trim(batch, start, end)
    settled = _close(batch.kind, batch.sentence_of, start, end)
    if batch.tree:
        forest = batch.tree.forest
        node = highest_within(forest, batch.is_punctuation, start, start, end)
        first, last = forest.start[node], forest.end[node]
        fits = (trim(batch, first, last)[1] == end) & (batch.tree.label[node] != 0)
        settled[0, fits], settled[1, fits] = first[fits], last[fits]
    takes_verb = (settled[0] <= verb) & (verb < settled[1])  # a given verb tagged as punctuation
    return np.where(takes_verb, start, settled[0]), np.where(takes_verb, end, settled[1])


@kernel
def highest_within(
    forest: Forest, is_punctuation: Flags, word: Ints, start: Ints, end: Ints
) -> Ints:
    """For each span, the highest node over `word` that has only punctuation outside the span."""
    highest = word.copy()
    for row in range(len(word)):
        node = forest.leaf[word[row]]
        while node >= 0:
            first, last = forest.start[node], forest.end[node]
            while first < start[row] and is_punctuation[first]:
                first += 1
            while last > end[row] and is_punctuation[last - 1]:
                last -= 1
            if first < start[row] or last > end[row]:
                break
            highest[row], node = node, forest.parent[node]
    return highest


@kernel
def _close(kind: Hashes, sentence_of: Ints, start: Ints, end: Ints) -> Ints:
    """[2, spans]: trimmed spans widened over the marks that close what they opened."""
    settled = np.empty((2, len(start)), np.int32)
    for row in range(len(start)):
        first, last, sentence = start[row], end[row], sentence_of[start[row]]
        unclosed = unopened = 0
        for word in range(first, last):
            if kind[word] == attributes.OPENING:
                unclosed += 1
            elif kind[word] == attributes.CLOSING and unclosed:
                unclosed -= 1
            elif kind[word] == attributes.CLOSING:
                unopened += 1
        while unopened and first and sentence_of[first - 1] == sentence:
            if kind[first - 1] != attributes.OPENING:
                break
            first, unopened = first - 1, unopened - 1
        while unclosed and last < len(kind) and sentence_of[last] == sentence:
            if kind[last] != attributes.CLOSING:
                break
            last, unclosed = last + 1, unclosed - 1
        settled[0, row], settled[1, row] = first, last
    return settled
