"""A batch of parsed sentences as flat arrays, from the built-in parser or from any reader."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Ints, offsets_of, owners_of
from brutus.core.forests import Trees, plant
from brutus.core.sentences import DependencyTree, Sentence
from brutus.core.strings import Strings
from brutus.core.trees import Tree


class Dependencies(NamedTuple):
    head: Ints  # [words], -1 for a root
    relation: Strings  # [words]


ENTITY_TYPES = ("person", "organization", "place", "other")


class Scores(NamedTuple):
    """What the built-in parser's network says of the predicates, for the labeler to weigh."""

    predicates: Ints  # their words, ascending
    kinds: Ints  # [predicates], into `KINDS`
    spans: Floats  # [first word, last word's place in the sentence], the log-odds of a constituent
    senses: Floats  # [predicates, width], to multiply with a roleset's vector
    rolesets: dict[str, int]  # each one's row of `roleset_vectors`, whose last row is zeros
    roleset_vectors: Floats
    roles: Sequence[str]
    role_tags: Floats  # [rows, 1 + 2 * roles], the probability of O, then of each role's B and I
    first_row: Ints  # [predicates]; each has a row for every word of its sentence


class Parses(NamedTuple):
    """Words and nodes are numbered through the batch. Every sentence has a word or more."""

    first_word: Ints  # [sentences + 1]
    words: Strings
    tags: Strings  # "" where the source has none
    derivations: Trees
    fragments: Flags  # [sentences]
    trees: Trees | None
    dependencies: Dependencies | None
    scores: Scores | None = None
    lemmas: Strings | None = None  # the source's own, or ""
    indexed_categories: Sequence[str] | None = None
    # [words, 2, entity types]: the probability that a word begins a name, and that it goes on one.
    entities: Floats | None = None

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Parses:
        """Each has a derivation. One that lacks a view that others have gets a blank one."""

        def column(rows: Sequence[Sequence[str] | None]) -> list[str]:
            pairs = zip(rows, sentences, strict=True)
            return list(chain.from_iterable(row or [""] * len(s.words) for row, s in pairs))

        first_word = offsets_of(len(sentence.words) for sentence in sentences)
        trees = dependencies = None
        if any(sentence.tree for sentence in sentences):
            trees = plant([s.tree or _blank_tree(len(s.words)) for s in sentences])
        if any(sentence.dependencies for sentence in sentences):
            own = [s.dependencies or DependencyTree((-1,) * len(s.words), ()) for s in sentences]
            heads = np.fromiter(chain.from_iterable(tree.heads for tree in own), np.int32)
            relations = Strings.of(column([tree.relations for tree in own]))
            dependencies = Dependencies(through_batch(heads, first_word), relations)
        lemmas, indexed = [s.lemmas for s in sentences], [s.indexed_categories for s in sentences]
        return cls(
            first_word,
            Strings.of(column([s.words for s in sentences])),
            Strings.of(column([s.tags or (s.tree.leaves() if s.tree else ()) for s in sentences])),
            plant([s.derivation for s in sentences if s.derivation]),
            np.array([s.fragments for s in sentences], np.bool_),
            trees,
            dependencies,
            lemmas=Strings.of(column(lemmas)) if any(lemmas) else None,
            indexed_categories=column(indexed) if any(indexed) else None,
        )

    def sentences(self) -> list[Sentence]:
        """The same parses as objects, for displays and scorers."""

        def split(column: Strings | None) -> list[tuple[str, ...] | None]:
            listed = column.tolist() if column else []
            return [tuple(listed[start:end]) or None for start, end in bounds]

        bounds = list(pairwise(self.first_word.tolist()))
        head, relation = self.dependencies or (np.zeros(0), None)
        dependencies = [
            relations and DependencyTree(tuple((head[a:b] - a).clip(-1).tolist()), relations)
            for (a, b), relations in zip(bounds, split(relation), strict=True)
        ]
        columns = {
            "words": split(self.words),
            "tags": split(self.tags),
            "lemmas": split(self.lemmas),
            "derivation": self.derivations.split(),
            "tree": self.trees.split() if self.trees else [None] * len(bounds),
            "dependencies": dependencies,
            "fragments": self.fragments.tolist(),
        }
        rows = zip(*columns.values(), strict=True)
        return [Sentence(**dict(zip(columns, row, strict=True))) for row in rows]


def through_batch(heads: Ints, first_word: Ints) -> Ints:
    """Heads [words] that count in their sentence, numbered through the batch."""
    return np.where(heads < 0, heads, heads + first_word[owners_of(first_word)])


def _blank_tree(words: int) -> Tree:
    return Tree(("",) * (words + 1), (0,) * words + (words,))
