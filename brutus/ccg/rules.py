"""The closed list of rules: the combinators, and what CCGbank adds to them."""

from functools import lru_cache

from brutus.ccg.categories import (
    CACHE_SIZE,
    Atom,
    Category,
    Conjunct,
    Functor,
    is_punctuation,
    matches,
    parse,
    target,
)
from brutus.ccg.combinators import Rule, Step, combine
from brutus.core.trees import Tree

_NOUN_MODIFIERS = r"NP\NP N\N"
_CLAUSE_MODIFIERS = r"S/S S\S (S\NP)\(S\NP) (S\NP)/(S\NP)"


def _table(*rows: tuple[str, str]) -> list[tuple[Category, Category]]:
    return [
        (parse(child), parse(parent))
        for children, parents in rows
        for child in children.split()
        for parent in parents.split()
    ]


# Each row is (children, parents): any of the first may become any of the second.
TYPE_CHANGES = _table(
    ("N", "NP"),
    (r"S S\NP S[dcl]/NP (S[to]\NP)/NP", _NOUN_MODIFIERS),
    (r"S S\NP NP", _CLAUSE_MODIFIERS),
    (r"S[dcl]/S[dcl] S[dcl]\S[dcl]", _CLAUSE_MODIFIERS + r" NP\NP"),
    (r"S[ng]\NP S[to]\NP", "NP"),
    (r"S[to]\NP S[ng]\NP", r"(S[adj]\NP)\(S[adj]\NP)"),
    ("NP", r"NP\NP"),
)

# The same, where a comma or the like on either side marks the change.
PUNCTUATED_CHANGES = _table(
    (r"NP S[dcl]", _CLAUSE_MODIFIERS),
    (r"S[dcl]/S[dcl] S[dcl]\S[dcl]", _CLAUSE_MODIFIERS + r" NP\NP"),
)

COORDINATORS = frozenset(map(Atom, ("conj", ",", ";", ":", "HYPH")))

# Phrases that may be coordinated with one another: "55 years old and former chairman".
UNLIKE_CONJUNCTS = [
    parse(text) for text in rf"N NP PP S S\NP N/N {_NOUN_MODIFIERS} {_CLAUSE_MODIFIERS}".split()
]

JUXTAPOSED = [parse("NP"), parse("S[dcl]")]


@lru_cache(CACHE_SIZE)
def explain(parent: str, left: str, right: str | None = None) -> Step | None:
    """The rule that makes `parent` from its one or two children, if there is one."""
    if right is None:
        return _explain_unary(parse(parent), parse(left))
    return _explain_binary(parse(parent), parse(left), parse(right))


def _explain_unary(parent: Category, child: Category) -> Step | None:
    if _listed(TYPE_CHANGES, child, parent):
        return Step(Rule.TYPE_CHANGING, 0)
    match parent:
        case Functor(result, _, Functor(inner_result, _, argument)):
            if matches(result, inner_result) and matches(argument, child):
                return Step(Rule.TYPE_RAISING, 0)
    return None


def _explain_binary(parent: Category, left: Category, right: Category) -> Step | None:
    for step, result in combine(left, right):
        if matches(result, parent):
            return step
    for head, (phrase, mark) in enumerate(((left, right), (right, left))):
        if is_punctuation(mark) and matches(phrase, parent):
            return Step(Rule.PUNCTUATION, head)
        if is_punctuation(mark) and _listed(PUNCTUATED_CHANGES, phrase, parent):
            return Step(Rule.TYPE_CHANGING, head)
    if left in COORDINATORS and _conjoins(parent, right):
        return Step(Rule.CONJUNCTION, 1)
    if isinstance(right, Conjunct) and matches(left, right.category) and matches(left, parent):
        return Step(Rule.COORDINATION, 0)
    if any(all(matches(c, listed) for c in (parent, left, right)) for listed in JUXTAPOSED):
        return Step(Rule.JUXTAPOSITION, 0)
    return None


def _listed(table: list[tuple[Category, Category]], child: Category, parent: Category) -> bool:
    return any(matches(child, source) and matches(parent, result) for source, result in table)


def _conjoins(parent: Category, phrase: Category) -> bool:
    if not isinstance(parent, Conjunct):
        # CCGbank leaves a conjunction inside a flat compound unanalysed: "oil and gas firms".
        return matches(parent, Atom("N")) and matches(phrase, parent)
    if matches(parent.category, phrase) or matches(parent, phrase):
        return True
    return all(any(matches(c, u) for u in UNLIKE_CONJUNCTS) for c in (parent.category, phrase))


def head_child(parent: str, left: str, right: str | None = None) -> int:
    """0 or 1. Where no rule applies, the child that is most like the parent."""
    if right is None:
        return 0
    if step := explain(parent, left, right):
        return step.head
    return int(_likeness(parse(right), parse(parent)) > _likeness(parse(left), parse(parent)))


def _likeness(child: Category, parent: Category) -> tuple[bool, ...]:
    result, wanted = target(child), target(parent)
    has_content = not is_punctuation(child) and child not in COORDINATORS
    return matches(child, parent), result == wanted, result.base == wanted.base, has_content


def steps_of(derivation: Tree) -> list[tuple[str, ...]]:
    """The categories of each step, parent first."""
    labels = derivation.labels
    return [
        (label, *(labels[child] for child in children))
        for label, children in zip(labels, derivation.children(), strict=True)
        if children
    ]


def unexplained_steps(derivation: Tree) -> list[tuple[str, ...]]:
    """The steps that are outside the closed list."""
    return [step for step in steps_of(derivation) if len(step) > 3 or not explain(*step)]
