"""A CFG tree as labelled spans and back. A unary chain is one label, such as `S+VP`."""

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
        labels += tags[placed:end]
        arities += [0] * (end - placed)
        waiting += range(placed, end)
        placed = end
        children = 0
        while waiting and waiting[-1] >= start:
            waiting.pop()
            children += 1
        waiting.append(start)
        for label in reversed(chain.split("+")):
            labels.append(label)
            arities.append(children)
            children = 1
    return Tree(tuple(labels), tuple(arities))
