"""Parsed sentences as flat arrays. Words and nodes are numbered through the batch."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, get_args

import numpy as np

from brutus.ccg.categories import Description, describe
from brutus.ccg.replay import replay
from brutus.core.arrays import Flags, Hashes, Ints, offsets_of
from brutus.core.forests import Forest, plant
from brutus.core.sentences import DependencyTree, Sentence, View
from brutus.core.trees import Tree
from brutus.features import attributes
from brutus.features.symbols import symbols

ALL_VIEWS: frozenset[View] = frozenset(get_args(View))


class Constituents(NamedTuple):
    forest: Forest
    label: Hashes  # [nodes]


class Relations(NamedTuple):
    head: Ints  # [words], -1 for a root
    relation: Hashes  # [words]


class Batch:
    """Sentences that have derivations, with those of their other views that are asked for.

    Where only some sentences have a view, the rest get a blank one, on which no feature fires.
    """

    def __init__(self, sentences: Sequence[Sentence], views: Collection[View] = ALL_VIEWS) -> None:
        self.sentences = sentences
        self.first_word = offsets_of(len(sentence.words) for sentence in sentences)
        self.sentence_of = np.repeat(
            np.arange(len(sentences), dtype=np.int32), np.diff(self.first_word)
        )
        self.sentence_start = self.first_word[self.sentence_of]
        self.sentence_end = self.first_word[self.sentence_of + 1]
        parsed = [sentence for sentence in sentences if sentence.words]
        self.words = list(chain.from_iterable(sentence.words for sentence in parsed))
        self.tags = list(chain.from_iterable(map(_tags, parsed)))
        self.word = attributes.read_words(self.words, self.tags)
        self.kind = np.ascontiguousarray(self.word["kind"])
        self.is_punctuation: Flags = (self.kind[:, None] == attributes.PUNCTUATION).any(axis=1)

        self._read_derivations(parsed)
        self._labels: list[str] = []
        present = {view for sentence in parsed for view in sentence.views if view in views}
        self.tree = self._read_trees(parsed) if "cfg" in present else None
        self.dependencies = self._read_relations(parsed) if "dependencies" in present else None

    def _read_derivations(self, parsed: Sequence[Sentence]) -> None:
        forest, self.categories = plant([s.derivation for s in parsed if s.derivation])
        indexed = None
        if any(sentence.indexed_categories for sentence in parsed):
            indexed = [text for s in parsed for text in s.indexed_categories or [""] * len(s.words)]
        self.derivation, self.replay = forest, replay(forest, self.categories, indexed)
        self.node = attributes.read_categories(self.categories)[forest.label]
        self.lexical = self.node[forest.leaf]

        # The highest node that each word heads, and the word that heads the node above that one.
        self.phrase = forest.leaf.copy()
        np.maximum.at(self.phrase, self.replay.head, np.arange(len(forest.label), dtype=np.int32))
        above = forest.parent[self.phrase]
        self.governor: Ints = np.where(above < 0, above, self.replay.head[above])

        # What fills each word's outermost slot, such as a preposition's object; -1 if nothing.
        self.complement = np.full_like(self.phrase, -1)
        functor, argument = self.replay.functor, self.replay.argument
        last_slot = self.replay.slot[self.replay.first_dependency[functor + 1] - 1]
        outermost = self.replay.slot == last_slot
        self.complement[functor[outermost][::-1]] = argument[outermost][::-1]

    def _read_trees(self, parsed: Sequence[Sentence]) -> Constituents:
        forest, labels = plant([s.tree or _blank_tree(len(s.words)) for s in parsed])
        labels = [attributes.plain_tag(label) for label in labels]
        self._labels += labels
        return Constituents(forest, symbols(labels)[forest.label])

    def _read_relations(self, parsed: Sequence[Sentence]) -> Relations:
        trees = [s.dependencies or _blank_dependencies(len(s.words)) for s in parsed]
        head = np.fromiter(chain.from_iterable(tree.heads for tree in trees), np.int32)
        relations = list(chain.from_iterable(tree.relations for tree in trees))
        self._labels += relations
        return Relations(np.where(head < 0, head, head + self.sentence_start), symbols(relations))

    def describe(self, word: int) -> Description:
        """A word's lexical category."""
        return describe(self.categories[self.derivation.label[self.derivation.leaf[word]]])

    def strings(self) -> Iterator[str]:
        """Every string that the batch has a symbol for."""
        yield from chain.from_iterable(map(attributes.spell_word, self.words, self.tags))
        yield from chain.from_iterable(map(attributes.spell_category, self.categories))
        yield from self._labels


def _tags(sentence: Sentence) -> Sequence[str]:
    if sentence.tags:
        return sentence.tags
    if sentence.tree:
        return sentence.tree.leaves()
    assert sentence.derivation
    return list(map(attributes.guess_tag, sentence.words, sentence.derivation.leaves()))


def _blank_tree(words: int) -> Tree:
    return Tree(("",) * (words + 1), (0,) * words + (words,))


def _blank_dependencies(words: int) -> DependencyTree:
    return DependencyTree((-1,) * words, ("",) * words)
