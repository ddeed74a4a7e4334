"""The best CCG derivation over the supertags, guided by the other two views."""

import numpy as np

from brutus.ccg.categories import GLUE
from brutus.core.arrays import Flags, Floats, Ints, kernel
from brutus.core.forests import Trees
from brutus.core.strings import Strings
from brutus.parser.decoders.chart import Beam, fill_chart, read_chart
from brutus.parser.decoders.grammar import Grammar, Tables
from brutus.parser.decoders.guidance import crossed_brackets, span_gains

BRACKET_WEIGHT = 0.5
DEPENDENCY_WEIGHT = 0.5

# Each is tried only if those before it gave no full derivation. The first serves for most
# sentences; the last two reach for unlikely supertags.
BEAMS = (
    Beam(margin=3.0, items=6, crossing=2.0, work=40_000),
    Beam(margin=7.0, items=8, crossing=2.0, work=40_000),
    Beam(margin=11.0, items=16, crossing=4.0, work=40_000),
    Beam(margin=16.0, items=48, crossing=6.0, work=20_000),
)


def best_derivations(
    grammar: Grammar,
    supertag_logits: Floats,
    span_logits: Floats,
    heads: Ints,
    brackets: Ints,
    first_word: Ints,
    beams: tuple[Beam, ...] = BEAMS,
) -> tuple[Trees, Flags]:
    """Each sentence's derivation, and whether it is glued fragments.

    supertag_logits is [words, supertags], heads come from `best_heads`, and brackets from
    `best_brackets` of span_logits.
    """
    if supertag_logits.shape[1] != grammar.counts.supertags:
        raise ValueError("the network's supertags are not the grammar's")
    likeliest = supertag_logits.argmax(axis=1).astype(np.int32)
    first_bracket = np.searchsorted(brackets[1], first_word, "right").astype(np.int32)
    is_punctuation = grammar.tables.is_punctuation[likeliest]
    # A cell holds twice a beam's items, and a derivation passes through two cells a word.
    nodes = np.empty((2, 4 * max(beam.items for beam in beams) * len(heads)), np.int32)
    fragments = np.zeros(len(first_word) - 1, np.bool_)
    scores = supertag_logits, likeliest, is_punctuation, span_logits, heads, brackets
    made = _search(grammar.tables, beams, *scores, first_bracket, first_word, nodes, fragments)
    categories = Strings(nodes[0], [*grammar.counts.categories, GLUE]).take(slice(made))
    return Trees.of(categories, nodes[1, :made]), fragments


@kernel
def _search(
    tables: Tables,
    beams: tuple[Beam, ...],
    supertag_logits: Floats,
    likeliest: Ints,
    is_punctuation: Flags,
    span_logits: Floats,
    heads: Ints,
    brackets: Ints,
    first_bracket: Ints,
    first_word: Ints,
    nodes: Ints,
    fragments: Flags,
) -> int:
    """Fills `nodes` with categories and arities in post-order, and gives how many there are."""
    made = 0
    for sentence in range(len(fragments)):
        words = slice(first_word[sentence], first_word[sentence + 1])
        own, spans = slice(first_bracket[sentence], first_bracket[sentence + 1]), span_logits[words]
        crossed = crossed_brackets(spans, brackets[0, own], brackets[1, own], words.start)
        gains = span_gains(
            spans, heads[words], is_punctuation[words], BRACKET_WEIGHT, DEPENDENCY_WEIGHT
        )
        best, count, pieces = -np.inf, 0, 0
        for beam in beams:
            chart = fill_chart(
                tables, supertag_logits[words], likeliest[words], gains, crossed, beam
            )
            categories, arities, score, glued = read_chart(tables.root_cost, *chart)
            if not glued or not count or score > best:
                best, count, pieces = score, len(arities), glued
                for node in range(count):
                    nodes[0, made + node], nodes[1, made + node] = categories[node], arities[node]
            if not glued:
                break
        nodes[0, made + count], nodes[1, made + count] = len(tables.root_cost), pieces
        fragments[sentence] = pieces > 0
        made += count + (pieces > 0)
    return made
