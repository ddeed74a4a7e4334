"""A model's knowledge of words: lemmas, their rolesets, and the mappings of each category."""

from collections.abc import Callable
from functools import cached_property, lru_cache

import msgspec

from brutus.model.inflection import IRREGULAR_OTHERS, positive, singular, verb_stems

CORE_ROLES = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARG5", "ARGA")
UNKNOWN_FRAME = "unknown"
_UNINFLECTED = ("VB", "VBP")


class Sense(msgspec.Struct, frozen=True, array_like=True):
    """One roleset of a verb."""

    roleset: str
    count: int = 0  # in the training data
    rarity: int = 9  # how many times its share of the lemma's count must double to be all of it
    roles: tuple[str, ...] = CORE_ROLES
    frame: str = UNKNOWN_FRAME  # its roles with their function tags: "0pag 1ppt 2gol"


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

    def senses(self, lemma: str) -> tuple[Sense, ...]:
        return self.verbs.get(lemma) or (Sense(f"{lemma}.01"),)

    @cached_property
    def sense(self) -> Callable[[str], Sense]:
        """What is known of a roleset, which may be nothing."""
        return lru_cache(1 << 14)(self._sense)

    def _sense(self, roleset: str) -> Sense:
        own = self.verbs.get(lemma_of(roleset), ())
        return next((sense for sense in own if sense.roleset == roleset), None) or Sense(roleset)

    @cached_property
    def lemma(self) -> Callable[[str, str], str]:
        """The lemma of a word with this Penn tag. Only names keep their capitals."""
        return lru_cache(1 << 16)(self._lemma)

    def _lemma(self, word: str, tag: str) -> str:
        if tag.startswith("NNP") or word == "I":
            return word
        if tag.startswith(("VB", "AUX")):
            return self.verb_lemma(word, tag)
        word = _lower(word)
        if tag == "NNS":
            return singular(word)
        if word in IRREGULAR_OTHERS:
            return IRREGULAR_OTHERS[word]
        return positive(word) if tag in ("JJR", "JJS", "RBR", "RBS") else word

    def verb_lemma(self, word: str, tag: str) -> str:
        """The lemma of a word that is a verb, whatever its tag says."""
        word = _lower(word)
        if known := self.forms.get(f"{word} {tag}"):
            return known
        stems = verb_stems(word)
        inflected = tag.startswith("VB") and tag not in _UNINFLECTED
        stems.insert(len(stems) if inflected else 0, word)
        return next((stem for stem in stems if stem in self.verbs), stems[0])


def _lower(word: str) -> str:
    return word.lower().replace("’", "'")
