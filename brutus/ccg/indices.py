"""Which parts of a lexical category share a head: read from CCGbank's indices, or derived."""

import re
from enum import IntEnum
from typing import NamedTuple

from brutus.ccg.categories import (
    ATOM,
    Atom,
    Category,
    Functor,
    is_determiner,
    is_modifier,
    is_nominal,
    is_raised,
    parts,
    spine,
    target,
)

SELF = 0  # the variable that stands for the word itself
INDEX = re.compile(r"_(\d+)(?::([BU]))?")
_TOKEN = re.compile(rf"{INDEX.pattern}|[()/\\]|{ATOM.pattern}")


class Reach(IntEnum):
    """Whether a dependency is long-range: PARG's `<XB>` and `<XU>`."""

    LOCAL = 0
    BOUNDED = 1
    UNBOUNDED = 2


class Index(NamedTuple):
    """One part's head variable, and how far a dependency that passes through the part reaches."""

    variable: int
    reach: Reach = Reach.LOCAL


def argument_places(category: Category) -> list[int]:
    """Where in `parts(category)` each functor of the spine has its argument."""
    return [depth + 1 + len(parts(f.result)) for depth, f in enumerate(spine(category))]


def derive_indices(category: Category) -> list[Index]:
    """An index for each of `parts(category)`, by the rules that CCGbank's follow."""
    indices = _unshared(category)
    for depth, (functor, place) in enumerate(
        zip(spine(category), argument_places(category), strict=True)
    ):
        size = len(parts(functor.result))
        if is_modifier(functor) or is_determiner(functor):
            indices[depth + 1 : place] = indices[place : place + size]
            break
        if is_raised(functor):
            indices[place + 1] = indices[place]
            indices[depth + 1 : place] = indices[place + 1 : place + 1 + size]
            break
    for depth, (functor, place) in enumerate(
        zip(spine(category), argument_places(category), strict=True)
    ):
        if indices[depth].variable != SELF or is_modifier(functor) or is_raised(functor):
            break
        if (gap := gap_of(functor.argument)) and (filler := _filler(category, depth)) is not None:
            indices[place + gap.place] = Index(indices[filler].variable, gap.reach)
    return indices


def _unshared(category: Category) -> list[Index]:
    on_spine = len(spine(category))
    return [Index(SELF if place <= on_spine else place) for place in range(len(parts(category)))]


class Gap(NamedTuple):
    place: int
    reach: Reach


def gap_of(clause: Category) -> Gap | None:
    """The noun phrase that a clause lacks: its object if that is missing, or else its subject."""
    if not isinstance(clause, Functor) or target(clause).base != "S":
        return None
    if not is_nominal(clause.argument):
        return None
    reach = Reach.UNBOUNDED if clause.slash == "/" else Reach.BOUNDED
    return Gap(argument_places(clause)[0], reach)


def _filler(category: Category, depth: int) -> int | None:
    """The part that fills the gap in the argument of the spine's functor at `depth`."""
    functors, places = spine(category), argument_places(category)
    clause = functors[depth].argument
    finite = target(clause).feature in ("dcl", "q")
    nominals = [
        other
        for other, functor in enumerate(functors)
        if is_nominal(functor.argument) and functor.argument != Atom("NP", "expl")
    ]
    if earlier := [other for other in nominals if other < depth]:
        return places[earlier[-1]]  # object control, "whose car", "which car"
    if not nominals:
        return SELF if finite else None  # "what Robin fixed"
    if is_nominal(target(category)):
        # A relative clause, but not "a way of winning".
        return places[nominals[0]] if finite or len(spine(clause)) > 1 else None
    # Auxiliaries, raising, subject control, "easy to please", "by winning".
    return None if finite else places[nominals[0]]


def read_indices(category: Category, indexed: str) -> list[Index]:
    """The indices that CCGbank wrote, as in `(S[dcl]\\NP_1)/(S[b]_2\\NP_1:B)_2`.

    `indexed` without its indices must spell `category`.
    """
    if any(is_modifier(f) and any(map(is_modifier, spine(f.argument))) for f in spine(category)):
        # CCGbank gives "very" one index for both the adjective and its noun.
        return derive_indices(category)
    groups: list[list[list[Index | None]]] = [[]]  # the operands inside each open bracket
    for token in _TOKEN.finditer(indexed):
        if token[0] == "(":
            groups.append([])
        elif token[0] == ")":
            joined = _joined(groups.pop())
            groups[-1].append(joined)
        elif token[1]:
            reach = {None: Reach.LOCAL, "B": Reach.BOUNDED, "U": Reach.UNBOUNDED}[token[2]]
            groups[-1][-1][0] = Index(-1 - int(token[1]), reach)
        elif token[3]:
            groups[-1].append([None])
    written = _joined(groups[0])
    return [given or default for given, default in zip(written, _unshared(category), strict=True)]


def _joined(operands: list[list[Index | None]]) -> list[Index | None]:
    functors: list[Index | None] = [None] * (len(operands) - 1)
    return functors + [index for operand in operands for index in operand]
