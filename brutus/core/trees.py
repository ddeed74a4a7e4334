"""The one tree type behind CCG derivations and CFG trees."""

from collections.abc import Iterator
from dataclasses import dataclass

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Tree:
    """Nodes in post-order, each with its label and its number of children.

    The leaves are the sentence's words in order, labelled with their tags in a CFG tree and with
    their lexical categories in a derivation. Being flat, a tree of any depth needs no recursion.
    """

    labels: tuple[str, ...]
    arities: tuple[int, ...]

    def leaves(self) -> list[str]:
        return [label for label, arity in zip(self.labels, self.arities, strict=True) if not arity]

    def children(self) -> Iterator[list[int]]:
        """Each node's children, as node numbers."""
        waiting: list[int] = []
        for node, arity in enumerate(self.arities):
            first = len(waiting) - arity
            yield waiting[first:]
            waiting[first:] = [node]

    def spans(self) -> list[Span]:
        """Each node's words."""
        spans: list[Span] = []
        word = 0
        for children in self.children():
            word += not children
            spans.append((spans[children[0]][0] if children else word - 1, word))
        return spans
