"""Parses with what features read of them. Words and nodes are numbered through the batch."""

from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple, get_args

import numpy as np

from brutus.ccg.categories import Description, describe
from brutus.ccg.replay import replay
from brutus.core.arrays import Hashes, Ints, owners_of
from brutus.core.forests import Forest
from brutus.core.parses import Parses
from brutus.core.sentences import View
from brutus.core.strings import Strings, distinct_pairs
from brutus.features import attributes
from brutus.features.symbols import is_among, symbols

ALL_VIEWS: frozenset[View] = frozenset(get_args(View))


class Constituents(NamedTuple):
    forest: Forest
    label: Hashes  # [nodes]


class Relations(NamedTuple):
    head: Ints  # [words], -1 for a root
    relation: Hashes  # [words]


class Batch:
    """Only the `views` are read. No feature fires on a sentence's blank view."""

    def __init__(self, parses: Parses, views: Collection[View] = ALL_VIEWS) -> None:
        self.first_word, self.words, self.scores = parses.first_word, parses.words, parses.scores
        self.sentence_of = owners_of(self.first_word)
        self.sentence_start = self.first_word[self.sentence_of]
        self.sentence_end = self.first_word[self.sentence_of + 1]
        self._read_derivations(parses)
        untagged = np.flatnonzero(parses.tags.equals(""))
        codes, *pairs = distinct_pairs(self.words.at(untagged), self.categories.at(untagged))
        guessed = Strings.of(map(attributes.guess_tag, *pairs, strict=True)).at(codes)
        self.tags = parses.tags.replace(untagged, guessed)
        self.tagged_words = distinct_pairs(self.words, self.tags)
        self.word = attributes.read_words(*self.tagged_words)
        self.kind = self.word["kind"]
        self.is_punctuation = is_among(self.kind, attributes.PUNCTUATION)
        # The nearest word that is no punctuation, at or before each word and at or after it.
        place, count = np.arange(len(self.words), dtype=np.int32), len(self.words)
        self.previous_word = np.maximum.accumulate(np.where(self.is_punctuation, -1, place))
        following = np.where(self.is_punctuation, count, place)[::-1]
        self.next_word = np.minimum.accumulate(following)[::-1]

        self._labels: list[str] = []
        self.tree = self.dependencies = None
        if parses.trees and "cfg" in views:
            forest, labels = parses.trees
            self._labels += map(attributes.plain_tag, labels)
            self.tree = Constituents(forest, symbols(self._labels)[forest.label])
        if parses.dependencies and "dependencies" in views:
            head, relation = parses.dependencies
            self._labels += relation.values
            self.dependencies = Relations(head, symbols(relation.values)[relation.codes])

    def _read_derivations(self, parses: Parses) -> None:
        forest, labels = parses.derivations
        self.derivation, self.replay = forest, replay(forest, labels, parses.indexed_categories)
        self.categories = Strings(forest.label[forest.leaf], labels)
        self.node = attributes.read_categories(forest.label, labels)
        self.lexical = {name: column[forest.leaf] for name, column in self.node.items()}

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

    def describe(self, word: int) -> Description:
        """A word's lexical category."""
        return describe(self.categories[word])

    def strings(self) -> Iterator[str]:
        """Every string that the batch has a symbol for."""
        yield from chain.from_iterable(
            map(attributes.word_attributes, *self.tagged_words[1:], strict=True)
        )
        yield from chain.from_iterable(map(attributes.category_attributes, self.categories.values))
        yield from self._labels
