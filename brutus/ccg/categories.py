"""CCG categories as CCGbank spells them, and the kinds that they fall into."""

import re
from dataclasses import dataclass
from functools import lru_cache

CACHE_SIZE = 1 << 16  # far more than any grammar needs, yet bounded on a long run
MAX_LENGTH = 400  # characters; CCGbank's longest categories have about a hundred

GLUE = "FRAG"  # the root over pieces that no rule joins
PUNCTUATION = frozenset({",", ".", ";", ":", "LRB", "RRB", "LQU", "RQU", "HYPH"})


@dataclass(frozen=True, slots=True)
class Atom:
    """`NP`, or `S[dcl]` with its feature."""

    base: str
    feature: str | None = None

    def __str__(self) -> str:
        return f"{self.base}[{self.feature}]" if self.feature else self.base


@dataclass(frozen=True, slots=True)
class Functor:
    """Becomes `result` on finding `argument` to its right (`/`) or left (`\\`)."""

    result: Category
    slash: str
    argument: Category

    def __str__(self) -> str:
        parts = (self.result, self.argument)
        return self.slash.join(f"({p})" if isinstance(p, Functor) else str(p) for p in parts)


@dataclass(frozen=True, slots=True)
class Conjunct:
    """`X[conj]`: a conjunction and the conjunct after it."""

    category: Category

    def __str__(self) -> str:
        return f"{self.category}[conj]"


Category = Atom | Functor | Conjunct

ATOM = re.compile(r"([A-Za-z]+|[,.;:])(?:\[(\w+)\])?")


@lru_cache(CACHE_SIZE)
def parse(text: str) -> Category:
    """The category that `text` spells. Slashes group to the left."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"a category is longer than {MAX_LENGTH} characters")
    body = text.removesuffix("[conj]")
    category, end = _parse_from(body, 0)
    if category is None or end != len(body):
        raise ValueError(f"{text!r} is not a category")
    return category if body == text else Conjunct(category)


def _parse_from(text: str, at: int) -> tuple[Category | None, int]:
    category, at = _parse_operand(text, at)
    while category and text.startswith(("/", "\\"), at):
        slash = text[at]
        argument, at = _parse_operand(text, at + 1)
        category = argument and Functor(category, slash, argument)
    return category, at


def _parse_operand(text: str, at: int) -> tuple[Category | None, int]:
    if text.startswith("(", at):
        category, at = _parse_from(text, at + 1)
        return (category if text.startswith(")", at) else None), at + 1
    atom = ATOM.match(text, at)
    return (Atom(atom[1], atom[2]), atom.end()) if atom else (None, at)


def matches(one: Category, other: Category) -> bool:
    """Whether the two unify. An absent feature matches any, and so does `[nb]`."""
    match one, other:
        case Atom(base, feature), Atom(other_base, other_feature):
            return base == other_base and len({feature, other_feature} - {None, "nb"}) < 2
        case Functor(result, slash, argument), Functor(other_result, other_slash, other_argument):
            same_parts = matches(result, other_result) and matches(argument, other_argument)
            return slash == other_slash and same_parts
        case Conjunct(category), Conjunct(other_category):
            return matches(category, other_category)
    return False


def parts(category: Category) -> list[Category]:
    """The category, then the parts of its result, then those of its argument."""
    match category:
        case Functor(result, _, argument):
            return [category, *parts(result), *parts(argument)]
        case Conjunct(conjunct):
            return parts(conjunct)
    return [category]


def atoms(category: Category) -> list[Atom]:
    return [part for part in parts(category) if isinstance(part, Atom)]


def target(category: Category) -> Atom:
    """What is left once every argument is found."""
    return atoms(category)[0]


def spine(category: Category) -> list[Functor]:
    """The functors that the category passes through as it takes its arguments, itself first."""
    return [category, *spine(category.result)] if isinstance(category, Functor) else []


def arguments(category: Category) -> list[Category]:
    """The arguments by slot, so the subject comes first."""
    return [functor.argument for functor in reversed(spine(category))]


def without_features(category: Category) -> Category:
    match category:
        case Functor(result, slash, argument):
            return Functor(without_features(result), slash, without_features(argument))
        case Conjunct(conjunct):
            return Conjunct(without_features(conjunct))
    return Atom(category.base)


def is_punctuation(category: Category) -> bool:
    return isinstance(category, Atom) and category.base in PUNCTUATION


def is_nominal(category: Category) -> bool:
    return isinstance(category, Atom) and category.base in ("N", "NP")


def is_modifier(category: Category) -> bool:
    """`X/X` or `X\\X`. With a verb's feature on it, as in "he said", the functor is a head."""
    return (
        isinstance(category, Functor)
        and category.result == category.argument
        and all(atom.base != "S" or atom.feature in (None, "adj") for atom in atoms(category))
    )


def is_determiner(category: Category) -> bool:
    return without_features(category) == parse("NP/N")


def is_raised(category: Category) -> bool:
    """`T/(T\\X)`, `T\\(T/X)`, or a topic `S/(S/X)`."""
    return (
        isinstance(category, Functor)
        and isinstance(category.argument, Functor)
        and category.argument.result == category.result
        and target(category) == Atom("S")
        and not is_modifier(category.argument)
    )


def is_noun_modifier(category: Category) -> bool:
    """Whether it modifies a noun or noun phrase, now or once it has its own arguments."""
    return any(is_modifier(f) and is_nominal(f.argument) for f in spine(category))


def is_relativizer(category: Category) -> bool:
    """Whether it makes a noun's modifier out of a finite clause, or of one with a gap."""
    return is_noun_modifier(category) and any(
        target(clause) == Atom("S", "dcl")
        or (target(clause).base == "S" and len(spine(clause)) > 1)
        for clause in arguments(category)[1:]
    )


@dataclass(frozen=True, slots=True)
class Description:
    """What the features ask about a category."""

    slots: int
    arguments: tuple[str, ...]
    result_feature: str
    bare: str
    is_modifier: bool
    is_adjunct: bool  # a modifier, now or once it has its own arguments
    is_noun_modifier: bool
    is_relativizer: bool
    is_punctuation: bool
    is_conjunct: bool


@lru_cache(CACHE_SIZE)
def describe(text: str) -> Description:
    category = parse(text)
    return Description(
        slots=len(spine(category)),
        arguments=tuple(map(str, arguments(category))),
        result_feature=target(category).feature or "",
        bare=str(without_features(category)),
        is_modifier=is_modifier(category),
        is_adjunct=any(map(is_modifier, spine(category))),
        is_noun_modifier=is_noun_modifier(category),
        is_relativizer=is_relativizer(category),
        is_punctuation=is_punctuation(category),
        is_conjunct=isinstance(category, Conjunct),
    )
