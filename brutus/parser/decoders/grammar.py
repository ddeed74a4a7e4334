"""The steps that the CCG chart may take, and what each costs, as learnt from a treebank."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np

from brutus.ccg.categories import (
    PUNCTUATION,
    Atom,
    Category,
    Conjunct,
    Functor,
    parse,
    without_features,
)
from brutus.ccg.combinators import apply
from brutus.ccg.rules import explain, steps_of
from brutus.core.arrays import Flags, Floats, Ints
from brutus.core.errors import ModelError
from brutus.core.trees import Tree
from brutus.core.versions import check_version

VERSION = 1
RULE_WEIGHT = 0.5  # of a rule's log frequency, beside the supertags' log probabilities
UNSEEN = 0.1  # the count of a step that is grammatical but not in the treebank


class Counts(msgspec.Struct, frozen=True):
    """What is stored. Categories are numbered by their place, and the supertags come first."""

    version: int
    categories: list[str]
    supertags: int
    rules: list[tuple[int, int, int, int]]  # left, right or -1, parent, count; sorted
    roots: list[int]  # for each category, how many sentences it is the root of


class _Versioned(msgspec.Struct):
    version: int


class Tables(NamedTuple):
    """The grammar as the chart reads it. Rules with the same children are next to each other."""

    first_rule: Ints  # [left, right], 0 for none; the last column is for unary rules
    parent: Ints  # [rules + 1], from 1
    cost: Floats  # [rules + 1]
    is_last: Flags  # [rules + 1], of the rules with these children
    root_cost: Floats  # [categories], infinite where no sentence may have that category
    is_punctuation: Flags  # [categories]


@dataclass(frozen=True, slots=True)
class Grammar:
    counts: Counts
    tables: Tables

    def to_json(self) -> bytes:
        return msgspec.json.encode(self.counts)


def build_grammar(
    supertags: Sequence[str], derivations: Iterable[Tree], earlier: Counts | None = None
) -> Grammar:
    """The treebank's steps that the closed list explains, and plain unseen ones at a high cost.

    The counts of an `earlier` grammar are added to the treebank's.
    """
    seen: Counter[tuple[str, ...]] = Counter()
    roots: Counter[str] = Counter()
    if earlier:
        roots.update(dict(zip(earlier.categories, earlier.roots, strict=True)))
        for *children, parent, count in earlier.rules:
            if count:
                seen[tuple(earlier.categories[n] for n in (parent, *children) if n >= 0)] = count
    for derivation in derivations:
        seen.update(steps_of(derivation))
        roots[derivation.labels[-1]] += 1
    steps = {step: count for step, count in seen.items() if len(step) <= 3 and explain(*step)}
    known = {label for step in steps for label in step} | {*supertags}
    for step in _plain_steps(known):
        steps.setdefault(step, 0)
    categories = [*supertags, *sorted({label for step in steps for label in step} - {*supertags})]
    number = {label: place for place, label in enumerate(categories)}
    rules = sorted(
        (number[left], number[right[0]] if right else -1, number[parent], count)
        for (parent, left, *right), count in steps.items()
    )
    root_counts = [roots[label] for label in categories]
    return _grammar(Counts(VERSION, categories, len(supertags), rules, root_counts))


def _plain_steps(labels: set[str]) -> Iterator[tuple[str, str, str]]:
    """Application, coordination and punctuation, among these categories and their results."""
    categories = {parse(label) for label in labels}
    for category in list(categories):
        while isinstance(category, Functor):
            category = category.result
            categories.add(category)
    by_shape: dict[Category, list[Category]] = defaultdict(list)
    for category in categories:
        by_shape[without_features(category)].append(category)
    marks = PUNCTUATION & labels
    for category in categories:
        label = str(category)
        for mark in marks:
            yield from ((label, label, mark), (label, mark, label))
        if isinstance(category, Functor):
            for argument in by_shape[without_features(category.argument)]:
                if (result := apply(category, argument)) in categories:
                    children = (label, str(argument))[:: 1 if category.slash == "/" else -1]
                    yield str(result), children[0], children[1]
        if not isinstance(category, Conjunct) and label not in marks and category != Atom("conj"):
            conjunct = str(Conjunct(category))
            yield from ((conjunct, "conj", label), (label, label, conjunct))


def read_grammar(data: bytes) -> Grammar:
    try:
        version = msgspec.json.decode(data, type=_Versioned).version
        check_version("the model's grammar", version, VERSION)
        counts = msgspec.json.decode(data, type=Counts)
        return _grammar(counts)
    except (msgspec.DecodeError, ValueError, IndexError) as error:
        raise ModelError(f"the grammar is damaged ({error}); copy the model again") from error


def _grammar(counts: Counts) -> Grammar:
    size = len(counts.categories)
    left, right, parent, count = np.array(counts.rules, np.int32).reshape(-1, 4).T
    if len(counts.roots) != size or not np.all((parent >= 0) & (parent < size)):
        raise ValueError("its rules do not fit its categories")
    # A rule costs little if it is what the rarer of its children usually does.
    uses = np.zeros(size + 1)
    np.add.at(uses, np.concatenate([left, right]), np.concatenate([count, count]))
    uses[-1] = np.inf
    share = (count + UNSEEN) / (np.minimum(uses[left], uses[right]) + 1)
    is_last = np.append((np.diff(left) != 0) | (np.diff(right) != 0), True)[: len(left)]
    firsts = np.flatnonzero(np.roll(is_last, 1))
    first_rule = np.zeros((size, size + 1), np.int32)
    first_rule[left[firsts], right[firsts]] = firsts + 1
    roots = np.array(counts.roots)
    with np.errstate(divide="ignore"):
        root_cost = -RULE_WEIGHT * np.log(roots / max(roots.max(), 1))
    tables = Tables(
        first_rule,
        np.insert(parent, 0, 0),
        np.insert(-RULE_WEIGHT * np.log(share), 0, 0).astype(np.float32),
        np.insert(is_last, 0, True),
        root_cost.astype(np.float32),
        np.array([label in PUNCTUATION for label in counts.categories]),
    )
    return Grammar(counts, tables)
