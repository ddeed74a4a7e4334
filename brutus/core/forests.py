"""A batch's trees as flat arrays, for kernels."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Ints, kernel
from brutus.core.strings import Strings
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


class Trees(NamedTuple):
    forest: Forest
    labels: Sequence[str]  # distinct

    @classmethod
    def of(cls, labels: Strings, arities: Ints) -> Trees:
        """From each node's label and number of children, in post-order."""
        parent, *links = _link(arities)
        first_node = np.flatnonzero(np.append(True, parent < 0)).astype(np.int32)
        return cls(Forest(first_node, labels.codes, parent, *links), labels.values)

    def split(self) -> list[Tree]:
        labels = Strings(self.forest.label, self.labels).tolist()
        arities = np.bincount(self.forest.parent + 1, minlength=len(labels) + 1)[1:].tolist()
        bounds = pairwise(self.forest.first_node.tolist())
        return [Tree(tuple(labels[a:b]), tuple(arities[a:b])) for a, b in bounds]


def plant(trees: Sequence[Tree]) -> Trees:
    labels = Strings.of(chain.from_iterable(tree.labels for tree in trees))
    return Trees.of(labels, np.fromiter(chain.from_iterable(t.arities for t in trees), np.int32))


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
