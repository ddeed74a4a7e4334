"""Punctuation at the edges of a span, as PropBank has it.

A derivation attaches punctuation anywhere, while PropBank follows the Penn Treebank: a phrase keeps
the partner of a quote or bracket inside it, and the comma that closes its appositive.
"""

import numpy as np

from brutus.core.arrays import Flags, Hashes, Ints, kernel
from brutus.core.forests import Forest
from brutus.features import attributes
from brutus.features.batch import Batch


def trim(batch: Batch, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """The spans without punctuation at their edges. A span of nothing else stays as it is."""
    words = np.flatnonzero(~batch.is_punctuation).astype(np.int32)
    first, last = np.searchsorted(words, start), np.searchsorted(words, end) - 1
    worded = np.flatnonzero(first <= last)
    start, end = start.copy(), end.copy()
    start[worded], end[worded] = words[first[worded]], words[last[worded]] + 1
    return start, end


def settle_edges(batch: Batch, verb: Ints, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Spans of arguments of the words `verb`, with the punctuation that belongs to them.

    The CFG tree decides for a span that is one of its constituents.
    """
    start, end = trim(batch, start, end)
    node = highest_within(batch.derivation, batch.is_punctuation, start, start, end)
    leading_noun = (batch.node["bare"][node] == attributes.NOUN_PHRASE) & (end <= verb)
    settled = _close(batch.kind, batch.sentence_of, leading_noun, start, end)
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
def _close(kind: Hashes, sentence_of: Ints, leading_noun: Flags, start: Ints, end: Ints) -> Ints:
    """[2, spans]: trimmed spans widened over the marks that close what they opened.

    A noun phrase before its verb keeps a closing comma. Elsewhere the treebanks differ.
    """
    settled = np.empty((2, len(start)), np.int32)
    for row in range(len(start)):
        first, last, sentence = start[row], end[row], sentence_of[start[row]]
        unclosed = unopened = commas = 0
        for word in range(first, last):
            if kind[word] == attributes.OPENING:
                unclosed += 1
            elif kind[word] == attributes.CLOSING and unclosed:
                unclosed -= 1
            elif kind[word] == attributes.CLOSING:
                unopened += 1
            elif kind[word] == attributes.COMMA_MARK:
                commas += 1
        while unopened and first and sentence_of[first - 1] == sentence:
            if kind[first - 1] != attributes.OPENING:
                break
            first, unopened = first - 1, unopened - 1
        while last < len(kind) and sentence_of[last] == sentence:
            if unclosed and kind[last] == attributes.CLOSING:
                last, unclosed = last + 1, unclosed - 1
            elif commas and leading_noun[row] and kind[last] == attributes.COMMA_MARK:
                last, commas, unclosed = last + 1, 0, 0
            else:
                break
        settled[0, row], settled[1, row] = first, last
    return settled
