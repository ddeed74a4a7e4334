"""The best CCG derivation over the supertags, guided by the other two views."""

from collections.abc import Sequence

import numpy as np

from brutus.ccg.categories import GLUE
from brutus.core.arrays import Floats, Ints
from brutus.core.trees import Tree
from brutus.parser.decoders.chart import Beam, fill_chart, read_chart
from brutus.parser.decoders.grammar import Grammar
from brutus.parser.decoders.guidance import crossed_brackets, span_gains

BRACKET_WEIGHT = 0.5
DEPENDENCY_WEIGHT = 0.5
LIMIT = 1e4  # on the size of a score, so that sums stay finite

# Each is tried only if those before it gave no full derivation. The second is narrow, for a long
# sentence on which the first ran out of work; the last two reach for unlikely supertags.
BEAMS = (
    Beam(margin=7.0, items=8, crossing=2.0, work=40_000),
    Beam(margin=7.0, items=3, crossing=0.0, work=20_000),
    Beam(margin=11.0, items=16, crossing=4.0, work=40_000),
    Beam(margin=16.0, items=48, crossing=6.0, work=20_000),
)


def best_derivation(
    grammar: Grammar,
    supertag_logprobs: Floats,
    span_logits: Floats,
    heads: Ints,
    brackets: tuple[Ints, Ints],
    beams: Sequence[Beam] = BEAMS,
) -> tuple[Tree, bool]:
    """A derivation of one or more words, and whether it is full rather than glued fragments.

    supertag_logprobs is [n, supertags], heads [n] comes from `best_heads`, and brackets from
    `best_brackets` of span_logits [n, n].
    """
    n = len(heads)
    if supertag_logprobs.shape != (n, grammar.counts.supertags) or span_logits.shape != (n, n):
        raise ValueError(
            f"the scores do not fit {n} words and {grammar.counts.supertags} supertags"
        )
    tables = grammar.tables
    supertag_scores, span_logits = _finite(supertag_logprobs), _finite(span_logits)
    likeliest = supertag_scores.argmax(axis=1)
    supertag_scores -= supertag_scores[np.arange(n), likeliest, None]
    crossed = crossed_brackets(span_logits, *brackets)
    gains = span_gains(
        span_logits,
        np.ascontiguousarray(heads, np.int32),
        tables.is_punctuation[likeliest],
        BRACKET_WEIGHT,
        DEPENDENCY_WEIGHT,
    )
    glued = []
    for beam in beams:
        chart = fill_chart(tables, supertag_scores, gains, crossed, beam)
        categories, arities, score, fragments = read_chart(tables.root_cost, *chart)
        labels = [grammar.counts.categories[category] for category in categories.tolist()]
        if not fragments:
            return Tree(tuple(labels), tuple(arities.tolist())), True
        glued.append((score, Tree((*labels, GLUE), (*arities.tolist(), fragments))))
    return max(glued, key=lambda scored: scored[0])[1], False


def _finite(scores: Floats) -> Floats:
    """A copy within the limit, where NaN counts as impossible."""
    finite: Floats = np.fmax(scores, -LIMIT, dtype=np.float32, order="C")
    return np.minimum(finite, LIMIT, out=finite)
