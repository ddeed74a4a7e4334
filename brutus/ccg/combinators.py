"""The combinators, each a pure function that gives its result or None."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto

from brutus.ccg.categories import (
    Atom,
    Category,
    Functor,
    atoms,
    is_determiner,
    is_modifier,
    is_raised,
    matches,
    spine,
)

MAX_DEGREE = 3


class Rule(IntEnum):
    """How a node comes from its children."""

    LEXICAL = 0
    UNEXPLAINED = auto()
    FORWARD_APPLICATION = auto()
    BACKWARD_APPLICATION = auto()
    FORWARD_COMPOSITION = auto()
    BACKWARD_COMPOSITION = auto()
    FORWARD_SUBSTITUTION = auto()
    BACKWARD_SUBSTITUTION = auto()
    TYPE_RAISING = auto()
    TYPE_CHANGING = auto()
    PUNCTUATION = auto()
    CONJUNCTION = auto()  # conj X => X[conj]
    COORDINATION = auto()  # X X[conj] => X
    JUXTAPOSITION = auto()  # X X => X


@dataclass(frozen=True, slots=True)
class Step:
    """A rule, the child that heads its result, and how many arguments composition passes up."""

    rule: Rule
    head: int
    degree: int = 0


def apply(functor: Functor, argument: Category) -> Category | None:
    """X|Y with Y gives X."""
    if not matches(functor.argument, argument):
        return None
    if is_modifier(functor):
        return argument
    for wanted, found in zip(atoms(functor.argument), atoms(argument), strict=True):
        if wanted == Atom("S") and found.feature:
            return _with_feature(functor.result, found.feature)
    return functor.result


def compose(functor: Functor, secondary: Category, degree: int = 1) -> Category | None:
    """X|Y with Y|Z gives X|Z, harmonic or crossed; a higher degree passes up more arguments."""
    if degree == 0:
        return apply(functor, secondary)
    if not isinstance(secondary, Functor):
        return None
    result = compose(functor, secondary.result, degree - 1)
    return result and Functor(result, secondary.slash, secondary.argument)


def substitute(functor: Functor, secondary: Category) -> Category | None:
    """(X|Y)|Z with Y|Z gives X|Z, as in a parasitic gap."""
    if (
        isinstance(functor.result, Functor)
        and isinstance(secondary, Functor)
        and functor.slash == secondary.slash
        and matches(functor.argument, secondary.argument)
    ):
        return compose(functor.result, secondary)
    return None


def _with_feature(category: Category, feature: str) -> Category:
    if isinstance(category, Functor):
        result, argument = (_with_feature(c, feature) for c in (category.result, category.argument))
        return Functor(result, category.slash, argument)
    return Atom("S", feature) if category == Atom("S") else category


_DIRECTIONS = (
    ("/", Rule.FORWARD_APPLICATION, Rule.FORWARD_COMPOSITION, Rule.FORWARD_SUBSTITUTION),
    ("\\", Rule.BACKWARD_APPLICATION, Rule.BACKWARD_COMPOSITION, Rule.BACKWARD_SUBSTITUTION),
)


def combine(left: Category, right: Category) -> Iterator[tuple[Step, Category]]:
    """Every way that a combinator joins the two, simplest first."""
    pair = (left, right)
    for degree in range(MAX_DEGREE + 1):
        for side, (slash, application, composition, _) in enumerate(_DIRECTIONS):
            functor = pair[side]
            if not isinstance(functor, Functor) or functor.slash != slash:
                continue
            if result := compose(functor, pair[1 - side], degree):
                yield (
                    Step(composition if degree else application, _head(functor, side), degree),
                    result,
                )
    for side, (slash, _, _, substitution) in enumerate(_DIRECTIONS):
        functors = spine(pair[side])
        if len(functors) < 2 or functors[1].slash != slash:
            continue
        if result := substitute(functors[0], pair[1 - side]):
            yield Step(substitution, _head(functors[1], side), 1), result


def _head(functor: Functor, side: int) -> int:
    defers = is_modifier(functor) or is_determiner(functor) or is_raised(functor)
    return 1 - side if defers else side
