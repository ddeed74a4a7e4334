"""Categories handed down from the root, and binary steps built up from the words."""

from dataclasses import dataclass, replace

from brutus.ccg.categories import (
    Atom,
    Category,
    Conjunct,
    Functor,
    is_modifier,
    parse,
    without_features,
)
from brutus.ccg.rules import explain
from brutus.convert.categories import NP, modifier_of, own_category
from brutus.convert.complements import ADVERBIAL
from brutus.convert.coordination import is_conjunction
from brutus.convert.phrases import CLAUSES, Phrase, names
from brutus.core.trees import Tree

_CHANGING_TYPE = CLAUSES | names("VP ADJP RRC FRAG UCP")
_TIMES = names(
    "today yesterday tomorrow tonight morning evening night day week weekend month quarter year "
    "monday tuesday wednesday thursday friday saturday sunday"
)
_CONJUNCTION = Atom("conj")


@dataclass(frozen=True, slots=True)
class Derivation:
    """`gap` is the category's outermost argument, where that is being passed up to a filler."""

    category: Category
    children: tuple[Derivation, ...] = ()
    gap: Category | None = None

    def flatten(self) -> Tree:
        nodes, waiting = [], [self]
        while waiting:
            nodes.append(waiting.pop())
            waiting += nodes[-1].children
        nodes.reverse()
        return Tree(tuple(str(n.category) for n in nodes), tuple(len(n.children) for n in nodes))


def derive(phrase: Phrase, category: Category) -> Derivation:
    """The phrase as `category`: by a type-changing rule if one fits, else through its head."""
    if not phrase.children:
        return Derivation(parse(phrase.punctuation) if phrase.punctuation else category)
    own = own_category(phrase)
    if own != category and _changes_type(phrase, category) and explain(str(category), str(own)):
        return Derivation(category, (derive(phrase, own),))
    if phrase.is_coordination:
        return _coordinate(phrase, category)
    if phrase.missing and isinstance(category, Functor):
        return replace(_project(phrase, category.result), gap=None)
    return _project(phrase, category)


def _changes_type(phrase: Phrase, category: Category) -> bool:
    if phrase.label == "N":
        return category == NP
    if not is_modifier(category) and category != NP:
        return False
    if phrase.label == "NP":
        return not _is_adverbial_noun(phrase)
    return phrase.label in _CHANGING_TYPE or phrase.missing is not None


def _is_adverbial_noun(phrase: Phrase) -> bool:
    """Such as "Monday", "last week" and "a share", whose words are themselves modifiers."""
    if phrase.is_coordination or any(c.children and c.label != "N" for c in phrase.children):
        return False
    roles = [role for role in phrase.roles.values() if role.startswith("ARGM")]
    adverbial = set(roles) - {"ARGM-DIS"} or phrase.functions & ADVERBIAL - {"VOC"}
    temporal = phrase.words()[-1].word.removesuffix("s") in _TIMES
    return bool(adverbial) or temporal or phrase.head_word.label in ("DT", "PRP")


def _project(phrase: Phrase, category: Category) -> Derivation:
    head = phrase.head
    assert head is not None
    steps = []
    for sister in reversed(_attachment_order(phrase)):
        follows = sister.start >= head.end
        steps.append((sister, follows, category))
        if sister.is_argument:
            wanted = sister.wanted or own_category(sister)
            result = Atom("NP", "nb") if (category, wanted) == (NP, Atom("N")) else category
            category = Functor(result, "/" if follows else "\\", wanted)
    derivation = derive(head, category)
    for sister, follows, result in reversed(steps):
        derivation = _attach(derivation, sister, follows, result)
    return derivation


def _attachment_order(phrase: Phrase) -> list[Phrase]:
    """Right, then left, then final punctuation and whatever modifies a whole clause."""
    at = phrase.head_index
    left, right = phrase.children[:at], phrase.children[at + 1 :]
    inner = len(right)
    while inner and not right[inner - 1].is_argument:
        if not right[inner - 1].punctuation and phrase.label not in CLAUSES:
            break
        inner -= 1
    return [*right[:inner], *reversed(left), *right[inner:]]


def _attach(head: Derivation, sister: Phrase, follows: bool, result: Category) -> Derivation:
    if sister.is_gap:
        return replace(head, gap=sister.wanted)
    toward, away = ("\\", "/") if follows else ("/", "\\")
    if not sister.is_argument:
        other = derive(sister, modifier_of(result, toward))
    else:
        other = derive(sister, sister.wanted or own_category(sister))
        if head.gap:  # the gap is in the way, so the argument is raised and composes
            bare = without_features(result)
            raised = Functor(bare, toward, Functor(bare, away, other.category))
            other = Derivation(raised, (other,))
    gap = head.gap or other.gap
    category = Functor(result, "/", gap) if gap else result
    return Derivation(category, (head, other) if follows else (other, head), gap)


def _coordinate(phrase: Phrase, category: Category) -> Derivation:
    first, *between, last = phrase.children
    left = derive(first, category)
    conjunct, own = Conjunct(left.category), own_category(last)
    unlike = category == own_category(first) and not left.gap and bool(last.children)
    right = derive(last, own if unlike and explain(str(conjunct), "conj", str(own)) else category)
    joints = [c for c in between if is_conjunction(c)]
    joint = (joints or [c for c in between if c.punctuation in (",", ";", ":")])[-1]
    for child in reversed(between):
        so_far = conjunct if child is joint else right.category
        right = Derivation(so_far, (derive(child, _CONJUNCTION), right))
    return Derivation(left.category, (left, right), left.gap)
