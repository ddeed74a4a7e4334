"""CCG derivations as the page draws them."""

from functools import lru_cache

from brutus.ccg.combinators import Rule
from brutus.ccg.rules import explain
from brutus.core.trees import Tree

_RULE_SIGNS = {
    Rule.FORWARD_APPLICATION: ">",
    Rule.BACKWARD_APPLICATION: "<",
    Rule.FORWARD_COMPOSITION: ">B",
    Rule.BACKWARD_COMPOSITION: "<B",
    Rule.FORWARD_SUBSTITUTION: ">S",
    Rule.BACKWARD_SUBSTITUTION: "<S",
    Rule.TYPE_RAISING: "T",
    Rule.COORDINATION: "&",
}


def derivation_steps(derivation: Tree) -> list[str]:
    """Each node in post-order, as its number of children, its rule's sign and its category."""
    labels = derivation.labels
    return [
        _step(category, *(labels[child] for child in children))
        for category, children in zip(labels, derivation.children(), strict=True)
    ]


@lru_cache(1 << 16)
def _step(category: str, *below: str) -> str:
    step = explain(category, *below) if len(below) in (1, 2) else None
    return f"{len(below)} {_RULE_SIGNS.get(step.rule, '') if step else ''} {category}"
