"""A batch's predicates, which words are verbs where no network says, and every word's lemma."""

import re
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Ints
from brutus.core.propositions import VERB
from brutus.core.strings import Strings, distinct_pairs
from brutus.features import attributes
from brutus.features.batch import Batch
from brutus.features.symbols import is_among, symbols
from brutus.model.lexicon import Lexicon
from brutus.model.model import Model

# What each auxiliary takes as its last argument, or as its first in a question.
_AUXILIARIES = {
    "be": re.compile(r"S\[(pss|ng)\]\\NP"),
    "become": re.compile(r"S\[pss\]\\NP"),
    "do": re.compile(r"S\[b\]\\NP"),
    "get": re.compile(r"S\[pss\]\\NP"),
    "have": re.compile(r"S\[(pt|pss|to)\]\\NP"),
}
_VERB_TAG, _ACCORDING = symbols(["VB", "according"])
_NOMINAL, _VERB_FORMS = symbols(["NN", "JJ"]), symbols(["dcl", "b", "ng", "pt", "pss"])


class Predicates(NamedTuple):
    word: Ints  # ascending
    kind: Ints  # into `KINDS`
    lemma: Strings
    roleset: Strings

    @property
    def verbs(self) -> Ints:
        """The indexes of those that are verbs."""
        return np.flatnonzero(self.kind == VERB).astype(np.int32)


def find_verbs(model: Model, batch: Batch, given: Ints) -> Ints:
    """The given words, and those that their tags and categories show to be verbs.

    An auxiliary whose category does not give it away is left for the roleset model to find.
    """
    part = batch.word["part_of_speech"]
    tagged = (part == _VERB_TAG) & (batch.lexical["bare"] != attributes.NOUN)
    tagged &= batch.word["word"] != _ACCORDING
    # A parser often overrules its tagger, as with "plans" or "attacks" taken for nouns.
    parsed = is_among(batch.lexical["result_feature"], _VERB_FORMS) & is_among(part, _NOMINAL)
    words = np.flatnonzero((tagged | parsed) & (given < 0))
    lemmas = verb_lemmas(model.lexicon, batch, words)
    found = given > 0
    found[words] = tagged[words] | lemmas.map(model.lexicon.verbs.__contains__, np.bool_)
    for at in np.flatnonzero(lemmas.isin(_AUXILIARIES)).tolist():
        found[words[at]] &= not _is_auxiliary(batch, words[at], lemmas[at])
    for word in words[batch.lexical["bare"][words] == symbols(["n/n"])].tolist():
        found[word] &= not _is_name(batch, word)
    return np.flatnonzero(found).astype(np.int32)


def verb_lemmas(lexicon: Lexicon, batch: Batch, verbs: np.ndarray) -> Strings:
    """The lemmas of these words as verbs, whatever their tags."""
    words = batch.words.at(verbs)
    codes, *pairs = distinct_pairs(words, batch.tags.at(verbs))
    lemmas = Strings.of(map(lexicon.verb_lemma, *pairs, strict=True)).at(codes)
    clitics = np.flatnonzero(words.equals("'s")).tolist()
    perfect = [at for at in clitics if batch.describe(verbs[at]).arguments[-1:] == (r"S[pt]\NP",)]
    return lemmas.replace(np.array(perfect, np.intp), Strings.of(["have"] * len(perfect)))


def word_lemmas(lexicon: Lexicon, batch: Batch, given: Strings | None) -> Strings:
    """The input's own lemmas, and the lexicon's where it has none."""
    codes, *pairs = batch.tagged_words
    lemmas = Strings.of(map(lexicon.lemma, *pairs, strict=True)).at(codes)
    if not given:
        return lemmas
    known = np.flatnonzero(~given.equals(""))
    return lemmas.replace(known, given.at(known))


def _is_name(batch: Batch, word: int) -> bool:
    """Whether it is part of one, as in "the Performing Arts Center"."""
    inner = batch.sentence_start[word] < word < batch.sentence_end[word] - 1
    return bool(inner) and batch.words[word].istitle() and batch.words[word + 1].istitle()


def _is_auxiliary(batch: Batch, word: int, lemma: str) -> bool:
    category = batch.describe(word)
    if len(category.arguments) != 2:
        return False
    complement = category.arguments[0 if category.result_feature in ("q", "inv") else 1]
    return bool(_AUXILIARIES[lemma].fullmatch(complement))
