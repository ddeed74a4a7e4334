"""A parser's scores against a treebank, on the treebank's own tokens."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate

from brutus.core.sentences import Sentence
from brutus.evaluation.counts import Counts

_UNSCORED_TAGS = frozenset({",", ".", ":", "``", "''"})  # as in EVALB's COLLINS.prm


def score_parses(pairs: Iterable[tuple[Sentence, Sentence]]) -> dict[str, float]:
    """Percentages over (gold, predicted) pairs, for each view that both sides have.

    `brackets` is labelled F1. The others are shares of words, punctuation included.
    """
    counts: dict[str, Counts] = defaultdict(Counts)
    for gold, predicted in pairs:
        found = dict(_analyses(predicted, gold))
        for name, wanted in _analyses(gold, gold):
            if name in found:
                counts[name].add(wanted, found[name])
    return {name: count.f1 for name, count in counts.items()}


def _analyses(sentence: Sentence, gold: Sentence) -> Iterator[tuple[str, Iterable[Hashable]]]:
    if sentence.tags:
        yield "tags", enumerate(sentence.tags)
    if sentence.lemmas:
        yield "lemmas", enumerate(lemma.lower() for lemma in sentence.lemmas)
    if sentence.derivation:
        yield "supertags", enumerate(sentence.derivation.leaves())
    if dependencies := sentence.dependencies:
        yield "UAS", enumerate(dependencies.heads)
        relations = (relation.partition(":")[0] for relation in dependencies.relations)
        yield "LAS", enumerate(zip(dependencies.heads, relations, strict=True))
    if (tree := sentence.tree) and gold.tags:
        scored = [0, *accumulate(tag not in _UNSCORED_TAGS for tag in gold.tags)]
        nodes = zip(tree.labels, tree.arities, tree.spans(), strict=True)
        brackets = [
            ("ADVP" if label == "PRT" else label, scored[start], scored[end])
            for label, arity, (start, end) in nodes
            if arity and scored[start] < scored[end]
        ]
        yield "brackets", brackets
