"""A CFG tree as labelled spans and back. A unary chain is one label, such as `S+VP`."""

import numpy as np

from brutus.core.arrays import Ints
from brutus.core.forests import Trees
from brutus.core.strings import Strings, expand
from brutus.core.trees import Span, Tree


def labelled_spans(tree: Tree) -> dict[Span, str]:
    chains: dict[Span, str] = {}
    for span, label, arity in zip(tree.spans(), tree.labels, tree.arities, strict=True):
        if arity:
            chains[span] = f"{label}+{chains[span]}" if span in chains else label
    return chains


def labelled_trees(tags: Strings, chains: Strings, arity: Ints) -> Trees:
    """Trees from the arity [nodes] of `best_brackets`: leaves take `tags`, and phrases `chains`."""
    spelt = [[tag] for tag in tags.values] + [chain.split("+")[::-1] for chain in chains.values]
    code = np.empty_like(arity)
    code[arity == 0], code[arity > 0] = tags.codes, len(tags.values) + chains.codes
    first, labels = expand(spelt, code)
    arities = np.ones(len(labels), np.int32)
    arities[first[:-1]] = arity
    return Trees.of(labels, arities)
