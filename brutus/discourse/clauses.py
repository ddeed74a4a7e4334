"""What the dependencies say of the clause or phrase that each token heads."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from brutus.core.arrays import Flags, Ints
from brutus.discourse.view import View

VERBS = frozenset({"VB", "VBD", "VBG", "VBN", "VBP", "VBZ"})
_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_AUXILIARIES = frozenset({"aux", "aux:pass", "cop"})
_SUBJECTS = frozenset({"nsubj", "nsubj:pass", "nsubj:outer", "csubj", "csubj:pass", "expl"})


class Clauses:
    """Each array has an item for every token. One of tokens has -1 for none."""

    def __init__(self, view: View) -> None:
        tokens = view.tokens
        self.view, self.head = view, tokens.head
        self.word, self.lemma, self.tag = tokens.lower, tokens.lemma, tokens.tag
        self.relation = tokens.relation
        self.token = np.arange(len(self.head), dtype=np.int32)

    def child(self, wanted: Flags) -> Ints:
        """Each token's first dependent among those wanted."""
        children = np.flatnonzero(wanted)[::-1]
        found = np.full(len(self.head) + 1, -1, np.int32)  # the last takes the roots
        found[self.head[children]] = children
        return found[:-1]

    def child_in(self, words: Collection[str]) -> Ints:
        return self.child(self.word.isin(words))

    def has(self, wanted: Flags) -> Flags:
        return self.child(wanted) >= 0

    def before(self, words: Collection[str]) -> Flags:
        """Whether the sentence's next token is one of these words."""
        return self.view.tokens.following(self.word.isin(words))

    def after(self, words: Collection[str]) -> Flags:
        return self.view.tokens.preceding(self.word.isin(words))

    @cached_property
    def is_auxiliary(self) -> Flags:
        is_listed = self.relation.isin(_AUXILIARIES) & (self.head >= 0)
        return is_listed & ~self.word.equals("to") & ~self.is_outer_copula

    @cached_property
    def is_outer_copula(self) -> Flags:
        """The first verb of "the trouble is that it won't", which hangs from the inner clause."""
        conjunction = self.child(self.relation.equals("mark") & ~self.word.equals("to"))
        is_outer = self.relation.equals("nsubj:outer")
        inner_subject = self.child(self.relation.isin(_SUBJECTS) & ~is_outer)
        inner = np.maximum(conjunction, where(self.has(is_outer), inner_subject))
        return self.relation.equals("cop") & (inner[self.head] > self.token) & (self.head >= 0)

    @cached_property
    def of_predicate(self) -> Ints:
        """The head of each proposition's clause, which for "is" in "is ill" is "ill"."""
        token = self.view.propositions.token
        return np.where(self.is_auxiliary[token], self.head[token], token)

    @cached_property
    def auxiliary(self) -> Ints:
        return self.child(self.is_auxiliary)

    @cached_property
    def verb(self) -> Ints:
        """The word that has the clause's tense, or else its head."""
        return np.where(self.auxiliary >= 0, self.auxiliary, self.token)

    @cached_property
    def subject(self) -> Ints:
        return self.child(self.relation.isin(_SUBJECTS))

    @cached_property
    def is_marker(self) -> Flags:
        return self.relation.isin({"mark", "case"})

    def marker(self, words: Collection[str]) -> Ints:
        """The conjunction or preposition that opens the phrase, if it is one of these."""
        return self.child(self.is_marker & self.word.isin(words))

    def verb_is(self, tags: Collection[str]) -> Flags:
        return self.tag.isin(tags)[self.verb]

    @cached_property
    def is_finite(self) -> Flags:
        return self.verb_is(_FINITE)

    @cached_property
    def is_past(self) -> Flags:
        return self.verb_is({"VBD"})

    @cached_property
    def is_perfect(self) -> Flags:
        return self.has(self.is_auxiliary & self.lemma.equals("have"))

    @cached_property
    def is_gerund(self) -> Flags:
        return self.verb_is({"VBG"})

    @cached_property
    def is_infinitive(self) -> Flags:
        return self.verb_is({"VB"})

    @cached_property
    def to(self) -> Ints:
        """The "to" of an infinitive, which "gonna" and "wanna" spell "na"."""
        return self.child_in({"to", "na"})

    @cached_property
    def has_to(self) -> Flags:
        return self.is_infinitive & (self.to >= 0)

    @cached_property
    def is_noun(self) -> Flags:
        return self.verb_is({"NN", "NNS", "NNP", "NNPS"})

    @cached_property
    def in_headline(self) -> Flags:
        return self.view.sentences.section.equals("headline")[self.view.tokens.sentence]

    @cached_property
    def is_passive(self) -> Flags:
        return self.has(self.relation.equals("aux:pass"))

    @cached_property
    def is_inverted(self) -> Flags:
        return (self.auxiliary >= 0) & (self.auxiliary < self.subject)

    @cached_property
    def inverted_condition(self) -> Ints:
        """The first word of "had she known" or "should talks fail"."""
        opens = holds(self.word.isin({"had", "should", "were"}), self.auxiliary)
        return where(opens & self.is_inverted & self.relation.equals("advcl"), self.auxiliary)

    @cached_property
    def first_conjunct(self) -> Ints:
        """The token itself, unless it is a later conjunct."""
        first = np.where(self.relation.equals("conj") & (self.head >= 0), self.head, self.token)
        return first[first]

    @cached_property
    def shares_subject(self) -> Flags:
        return (self.first_conjunct != self.token) & (self.subject < 0)

    @cached_property
    def shares_auxiliary(self) -> Flags:
        return self.shares_subject & ~self.is_finite

    def shared(self, tokens: Ints, sharing: Flags) -> Ints:
        """These tokens, with the first conjunct's for each that is sharing and has none."""
        return np.where(sharing & (tokens < 0), tokens[self.first_conjunct], tokens)


def holds(flags: Flags, tokens: Ints) -> Flags:
    """The flag of each of these tokens, and false for none."""
    return flags[tokens] & (tokens >= 0)


def where(condition: Flags, tokens: Ints) -> Ints:
    return np.where(condition, tokens, np.int32(-1))


def first_of(*choices: Ints) -> Ints:
    """For each token, the first choice that is not none."""
    found = choices[-1]
    for choice in choices[-2::-1]:
        found = np.where(choice >= 0, choice, found)
    return found
