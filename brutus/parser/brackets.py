"""A CFG tree as labelled spans and back. A unary chain is one label, such as `S+VP`."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from brutus.core.trees import Span, Tree


def labelled_spans(tree: Tree) -> dict[Span, str]:
    chains: dict[Span, str] = {}
    for span, label, arity in zip(tree.spans(), tree.labels, tree.arities, strict=True):
        if arity:
            chains[span] = f"{label}+{chains[span]}" if span in chains else label
    return chains


def tree_of(tags: Sequence[str], brackets: Iterable[tuple[int, int, str]]) -> Tree:
    """The tree of (start, end, chain) brackets in post-order, the whole sentence last."""
    labels: list[str] = []
    arities: list[int] = []
    waiting: list[int] = []  # where each finished subtree with no parent yet starts
    placed = 0
    for start, end, chain in brackets:
        if placed < end:
            labels += tags[placed:end]
            arities += [0] * (end - placed)
            waiting += range(placed, end)
            placed = end
        first_child = bisect_left(waiting, start)
        arities.append(len(waiting) - first_child)
        del waiting[first_child + 1 :]
        if "+" in chain:
            labels += reversed(chain.split("+"))
            arities += [1] * chain.count("+")
        else:
            labels.append(chain)
    return Tree(tuple(labels), tuple(arities))
