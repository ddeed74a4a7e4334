"""A model's knowledge of words: lemmas, their rolesets, and the mappings of each category."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

import msgspec

from brutus.core.propositions import AUXILIARY_ROLESETS, Kind, is_light_verb
from brutus.model.inflection import (
    IRREGULAR_OTHERS,
    PRONOUNS,
    positive,
    singular,
    verb_stems,
    verbs_of_noun,
)

CORE_ROLES = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARG5", "ARGA")
UNKNOWN_FRAME = "unknown"
_NATIONALITY = re.compile(r"(?!Urban|Human|Clean|Civilian)[A-Z][a-z]+(an|ese|ish|i|ite|ench|utch)")
_UNINFLECTED = ("VB", "VBP")


class Sense(msgspec.Struct, frozen=True, array_like=True):
    """One roleset."""

    roleset: str
    count: int = 0  # of its verbs in the training data
    rarity: int = 9  # -log2 P(roleset given lemma), rounded
    roles: tuple[str, ...] = CORE_ROLES
    frame: str = UNKNOWN_FRAME  # its roles with their function tags: "0pag 1ppt 2gol"


class Entry(NamedTuple):
    """A noun or an adjective as a predicate: `acquisition`, with `acquire.01`."""

    lemma: str
    rolesets: tuple[str, ...]


def nonverbal_lemmas(word: str, tag: str, kind: Kind) -> list[str]:
    """The lemmas that a noun or an adjective might have, likeliest first."""
    word = _lower(word)
    if kind == "noun":
        stem, is_inflected = singular(word), tag not in ("NN", "NNP")
    else:
        stem, is_inflected = IRREGULAR_OTHERS.get(word) or positive(word), tag in ("JJR", "JJS")
    return [stem, word] if is_inflected else [word, stem]


def lemma_of(roleset: str) -> str:
    """`take` for `take.01` and `take_off.02`."""
    return roleset.rpartition(".")[0].partition("_")[0] or roleset


def particle_of(roleset: str) -> str:
    """`off` for `take_off.02`, and "" for `take.01`."""
    return roleset.rpartition(".")[0].partition("_")[2].partition("_")[0]


class Lexicon(msgspec.Struct, dict=True):
    verbs: dict[str, tuple[Sense, ...]] = {}  # by lemma, commonest first
    forms: dict[str, str] = {}  # "word tag" to lemma, where the data overrules the spelling rules
    mappings: dict[int, tuple[str, ...]] = {}  # by the symbol of a bare category and a voice
    nouns: dict[str, tuple[str, ...]] = {}  # each lemma's rolesets, commonest first
    adjectives: dict[str, tuple[str, ...]] = {}
    nonverbal_senses: dict[str, Sense] = {}  # those of their rolesets that `verbs` lacks

    @cached_property
    def rolesets(self) -> Callable[[str, bool], list[str]]:
        """A lemma's rolesets. With the flag, those of an auxiliary only if it has no others."""
        return lru_cache(1 << 14)(self._rolesets)

    def _rolesets(self, lemma: str, main: bool) -> list[str]:
        every = [sense.roleset for sense in self.verbs.get(lemma, ())] or [f"{lemma}.01"]
        return [name for name in every if not (main and name in AUXILIARY_ROLESETS)] or every

    @cached_property
    def sense(self) -> Callable[[str], Sense]:
        """What is known of a roleset, which may be nothing."""
        return lru_cache(1 << 14)(self._sense)

    def _sense(self, roleset: str) -> Sense:
        own = self.verbs.get(lemma_of(roleset), ())
        of_verb = next((sense for sense in own if sense.roleset == roleset), None)
        return of_verb or self.nonverbal_senses.get(roleset) or Sense(roleset)

    @cached_property
    def nonverbal_entry(self) -> Callable[[str, str, Kind], Entry]:
        """What a word with this tag can be, as a predicate of this kind."""
        return lru_cache(1 << 14)(self._nonverbal_entry)

    def _nonverbal_entry(self, word: str, tag: str, kind: Kind) -> Entry:
        lemmas = nonverbal_lemmas(word, tag, kind)
        table = self.nouns if kind == "noun" else self.adjectives
        if lemma := next((lemma for lemma in lemmas if lemma in table), None):
            return Entry(lemma, table[lemma])
        # The frames leave out many nouns, such as "dismissal" and most in -ing.
        lemma = lemmas[0]
        stems = verb_stems(lemma) if lemma.endswith(("ing", "ed")) else []
        stems += verbs_of_noun(lemma) if kind == "noun" else []
        verb = next((verb for verb in (lemma, *stems) if verb in self.verbs), lemma)
        plain = (x for x in self.rolesets(verb, True) if not (particle_of(x) or is_light_verb(x)))
        return Entry(lemma, tuple(plain) or (f"{lemma}.01",))

    @cached_property
    def lemma(self) -> Callable[[str, str], str]:
        """The lemma of a word with this Penn tag. Names and nationalities keep their capitals."""
        return lru_cache(1 << 16)(self._lemma)

    def _lemma(self, word: str, tag: str) -> str:
        if tag.startswith("NNP") or word == "I":
            return word
        if tag.startswith(("VB", "AUX")):
            return self.verb_lemma(word, tag)
        if tag == "JJ" and _NATIONALITY.fullmatch(word):
            return word
        word = _lower(word)
        if tag == "NNS":
            return singular(word)
        if tag == "PRP" and word in PRONOUNS:
            return PRONOUNS[word]
        if word in IRREGULAR_OTHERS:
            return IRREGULAR_OTHERS[word]
        return positive(word) if tag in ("JJR", "JJS", "RBR", "RBS") else word

    @cached_property
    def verb_lemma(self) -> Callable[[str, str], str]:
        """The lemma of a word that is a verb, whatever its tag says."""
        return lru_cache(1 << 16)(self._verb_lemma)

    def _verb_lemma(self, word: str, tag: str) -> str:
        word = _lower(word)
        if known := self.forms.get(f"{word} {tag}"):
            return known
        stems = verb_stems(word)
        inflected = tag.startswith("VB") and tag not in _UNINFLECTED
        stems.insert(len(stems) if inflected else 0, word)
        return next((stem for stem in stems if stem in self.verbs), stems[0])


def _lower(word: str) -> str:
    return word.lower().replace("’", "'")
