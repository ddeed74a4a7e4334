"""A model's knowledge of words: lemmas, their rolesets, and the mappings of each category."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

import msgspec

from brutus.core.propositions import AUXILIARY_ROLESETS
from brutus.model.inflection import IRREGULAR_OTHERS, PRONOUNS, positive, singular, verb_stems

CORE_ROLES = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARG5", "ARGA")
UNKNOWN_FRAME = "unknown"
_NATIONALITY = re.compile(r"(?!Urban|Human|Clean|Civilian)[A-Z][a-z]+(an|ese|ish|i|ite|ench|utch)")
_UNINFLECTED = ("VB", "VBP")


class Sense(msgspec.Struct, frozen=True, array_like=True):
    """One roleset of a verb."""

    roleset: str
    count: int = 0  # in the training data
    rarity: int = 9  # -log2 P(roleset given lemma), rounded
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
        return next((sense for sense in own if sense.roleset == roleset), None) or Sense(roleset)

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
