"""Which words are predicates, and their lemmas."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Ints
from brutus.features import attributes
from brutus.features.batch import Batch
from brutus.features.symbols import symbols
from brutus.model.model import Model

# What each auxiliary takes as its last argument, or as its first in a question.
_AUXILIARIES = {
    "be": re.compile(r"S\[(pss|ng)\]\\NP"),
    "become": re.compile(r"S\[pss\]\\NP"),
    "do": re.compile(r"S\[b\]\\NP"),
    "get": re.compile(r"S\[pss\]\\NP"),
    "have": re.compile(r"S\[(pt|pss|to)\]\\NP"),
}
_VERB, _NOUN, _ADJECTIVE, _ACCORDING = symbols(["VB", "NN", "JJ", "according"])
_VERB_FORMS = symbols(["dcl", "b", "ng", "pt", "pss"])


class Verbs(NamedTuple):
    """By sentence. Words are numbered through the batch."""

    word: Ints
    lemma: list[str]
    given: Flags


def find_verbs(
    model: Model, batch: Batch, predicates: Sequence[Sequence[int] | None] | None = None
) -> Verbs:
    """The given verbs of each sentence, or else those that its tags and categories show.

    An auxiliary whose category does not give it away is left for the roleset model to find.
    """
    part = batch.word["part_of_speech"]
    tagged = (part == _VERB) & (batch.lexical["bare"] != attributes.NOUN)
    tagged &= batch.word["word"] != _ACCORDING
    # A parser often overrules its tagger, as with "plans" or "attacks" taken for nouns.
    parsed = (batch.lexical["result_feature"][:, None] == _VERB_FORMS).any(axis=1)
    parsed &= (part == _NOUN) | (part == _ADJECTIVE)
    possible = np.flatnonzero(tagged | parsed)
    first = np.searchsorted(possible, batch.first_word).tolist()

    found: list[tuple[int, str, bool]] = []
    for index, offset in enumerate(batch.first_word[:-1].tolist()):
        given = predicates[index] if predicates else None
        if given is not None:
            found += ((offset + at, _lemma(model, batch, offset + at), True) for at in given)
            continue
        for word in possible[first[index] : first[index + 1]].tolist():
            lemma = _lemma(model, batch, word)
            is_verb = tagged[word] or lemma in model.lexicon.verbs
            if is_verb and not (_is_auxiliary(batch, word, lemma) or _is_name(batch, word)):
                found.append((word, lemma, False))
    return Verbs(
        np.array([word for word, _, _ in found], np.int32),
        [lemma for _, lemma, _ in found],
        np.array([is_given for _, _, is_given in found], np.bool_),
    )


def _lemma(model: Model, batch: Batch, word: int) -> str:
    spelling, tag = batch.words[word], batch.tags[word]
    if spelling == "'s" and batch.describe(word).arguments[-1:] == (r"S[pt]\NP",):
        return "have"
    if tag.startswith("VB"):
        return model.lexicon.lemma(spelling, tag)
    return model.lexicon.verb_lemma(spelling, tag)


def _is_name(batch: Batch, word: int) -> bool:
    """Whether it is part of one, as in "the Performing Arts Center"."""
    inner = batch.sentence_start[word] < word < batch.sentence_end[word] - 1
    named = batch.words[word].istitle() and inner and batch.words[word + 1].istitle()
    return bool(named) and batch.describe(word).bare == "N/N"


def _is_auxiliary(batch: Batch, word: int, lemma: str) -> bool:
    if lemma not in _AUXILIARIES:
        return False
    category = batch.describe(word)
    if len(category.arguments) != 2:
        return False
    complement = category.arguments[0 if category.result_feature in ("q", "inv") else 1]
    return bool(_AUXILIARIES[lemma].fullmatch(complement))
