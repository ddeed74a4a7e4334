"""A batch's trees as flat arrays, for kernels."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Ints, kernel, offsets_of
from brutus.core.trees import Tree


class Forest(NamedTuple):
    """One tree per sentence, in post-order. Nodes and words are numbered through the batch.

    Children come before their parent, so a node's last child is `node - 1`, and a sentence's
    root is its last node.
    """

    first_node: Ints  # [sentences + 1]
    label: Ints  # [nodes], an index into the list of labels that comes with the forest
    parent: Ints  # [nodes], -1 for a root
    first_child: Ints  # [nodes], -1 for a leaf
    next_sister: Ints  # [nodes], -1 for a last child
    start: Ints  # [nodes]
    end: Ints  # [nodes]
    leaf: Ints  # [words]


def plant(trees: Sequence[Tree]) -> tuple[Forest, list[str]]:
    """The trees as one forest, and its distinct labels."""
    numbers: dict[str, int] = {}
    labels = [numbers.setdefault(label, len(numbers)) for tree in trees for label in tree.labels]
    arities = np.fromiter(chain.from_iterable(tree.arities for tree in trees), np.int32)
    first_node = offsets_of(len(tree.labels) for tree in trees)
    return Forest(first_node, np.array(labels, np.int32), *_link(arities)), list(numbers)


@kernel
def _link(arities: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints, Ints]:
    """From arities [nodes] in post-order, the arrays of `Forest` from `parent` on."""
    parent, first_child, next_sister = np.empty_like(arities), arities.copy(), arities.copy()
    start, end, leaf, waiting = arities.copy(), arities.copy(), arities.copy(), arities.copy()
    depth = words = 0
    for node in range(len(arities)):
        parent[node] = first_child[node] = next_sister[node] = -1
        if arities[node] == 0:
            start[node], leaf[words] = words, node
            words += 1
        for _ in range(arities[node]):
            depth -= 1
            child = waiting[depth]
            parent[child], next_sister[child] = node, first_child[node]
            first_child[node], start[node] = child, start[child]
        end[node], waiting[depth] = words, node
        depth += 1
    return parent, first_child, next_sister, start, end, leaf[:words]
