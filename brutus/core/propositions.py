"""A predicate with its arguments, as PropBank annotates them."""

from dataclasses import dataclass
from typing import Literal, get_args

Kind = Literal["verb", "noun", "adjective"]
KINDS: tuple[Kind, ...] = get_args(Kind)  # arrays hold a kind's index here
VERB = KINDS.index("verb")
PredicateKinds = Literal["all", "verbs"]  # the kinds that are labelled, or that a treebank marks

LIGHT_VERB_NOUN = "ARGM-PRR"  # PropBank marks only "walk" in "took a long walk"
AUXILIARY_ROLESETS = frozenset({"be.03", "become.03", "do.01", "get.24", "have.01", "have.02"})


@dataclass(frozen=True, slots=True)
class Argument:
    """A role such as `ARG0`, `ARGM-TMP`, `C-ARG1` or `R-ARG0` over a half-open span of words."""

    role: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Proposition:
    """A predicate's position, its roleset such as `rise.01`, and its arguments in order."""

    verb: int
    roleset: str
    arguments: tuple[Argument, ...] = ()
    kind: Kind = "verb"


def kind_of_tag(tag: str) -> Kind | None:
    """The kind of predicate that a word with this Penn tag would be."""
    kinds: dict[str, Kind] = {"VB": "verb", "NN": "noun", "JJ": "adjective"}
    return kinds.get(tag[:2])


def is_light_verb(roleset: str) -> bool:
    """As `make.LV` is, in "made a decision"."""
    return roleset.endswith(".LV")


def base_role(role: str) -> str:
    """`ARG1` for `C-ARG1` and `R-ARG1`."""
    return role.removeprefix("C-").removeprefix("R-")


def is_core(role: str) -> bool:
    """Whether this is a numbered argument itself, which a verb has at most once."""
    return role.startswith("ARG") and not role.startswith("ARGM")
