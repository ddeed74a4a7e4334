"""The fields of a proposition that follow from its arguments and the derivation."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Ints, concatenate_indexes, offsets_by_owner, ranges
from brutus.core.parses import Parses
from brutus.core.propositions import VERB
from brutus.core.strings import Strings
from brutus.features.batch import Batch
from brutus.features.symbols import ABSENT, is_among, symbols
from brutus.features.verb_columns import is_passive, neighbour
from brutus.labeling.decoding import Arguments
from brutus.labeling.heads import content_heads
from brutus.labeling.labeler import Decision
from brutus.labeling.predicates import Predicates, word_lemmas
from brutus.model.lexicon import Lexicon

_NOT, _NEVER, _NO, _LONGER = symbols(["not", "never", "no", "longer"])
_NOT_NEGATED = symbols(["only", "just", "merely"])  # "not only rose" says that it rose
_WORDS = ("predicates.word", "modal", "parent", "heads", "arguments.start", "arguments.end")
# Each field that holds indexes, with a field that is as long as what they index.
_INDEXES = dict.fromkeys(_WORDS, "tags") | {"arguments.predicate": "negated"}


class Labels(NamedTuple):
    """Flat arrays in the shape of the records. Words are numbered through the batch; -1 is null."""

    lemmas: Strings  # [words]
    fragments: Ints  # [words], 1 where a parsed sentence starts, or 2 if it is glued fragments
    tags: Strings  # [words], guessed from the categories where a sentence has none
    predicates: Predicates
    passive: Flags  # [predicates], and so on
    negated: Flags
    modal: Ints  # a word
    parent: Ints  # a word
    arguments: Arguments  # by predicate, then from left to right
    antecedent: Ints  # [arguments], an index into the same predicate's arguments
    head_count: Ints  # [arguments]
    heads: Ints
    preposition: Strings  # [arguments], or ""


def concatenate_labels(parts: Sequence[Labels]) -> Labels:
    """The labels of batches that follow one another."""
    if len(parts) == 1:
        return parts[0]

    def joined(name: str) -> Any:
        columns = list(map(attrgetter(name), parts))
        if isinstance(first := columns[0], Predicates | Arguments):
            return type(first)(*(joined(f"{name}.{field}") for field in first._fields))
        if isinstance(first, Strings):
            return Strings.concatenate(columns)
        sizes = (len(getattr(p, _INDEXES[name])) for p in parts) if name in _INDEXES else None
        return concatenate_indexes(columns, sizes) if sizes else np.concatenate(columns)

    return Labels(*map(joined, Labels._fields))


def describe(lexicon: Lexicon, parses: Parses, decision: Decision) -> Labels:
    analysis, _, arguments = decision
    batch, predicates, features = analysis[:3]
    words = predicates.word
    lemmas = word_lemmas(lexicon, batch, parses.lemmas).replace(features.verbs, features.lemmas)
    negated = _follows_no_longer(batch, lemmas, words)
    negated[arguments.predicate[_negates(batch, arguments)]] = True
    modal, modals = np.full_like(words, -1), np.flatnonzero(arguments.role.equals("ARGM-MOD"))[::-1]
    modal[arguments.predicate[modals]] = arguments.start[modals]
    fragments = np.zeros(len(lemmas), np.int32)
    fragments[parses.first_word[:-1]] = 1 + parses.fragments
    return Labels(
        lemmas,
        fragments,
        batch.tags,
        predicates,
        is_passive(batch, words),
        negated,
        modal,
        _parents(batch, predicates, arguments),
        arguments,
        _antecedents(arguments, len(words)),
        *content_heads(batch, lemmas, arguments.start, arguments.end),
    )


def _negates(batch: Batch, arguments: Arguments) -> Flags:
    _, role, start, end, _, _ = arguments
    word = np.append(batch.word["word"], ABSENT)
    first, second, length = word[start], word[neighbour(batch, start, 1)], end - start
    negates = role.equals("ARGM-NEG") & (length <= 2)
    negates |= (length == 1) & ((first == _NOT) | (first == _NEVER))
    negates |= (length == 2) & (first == _NO) & (second == _LONGER)
    negates &= role.map(lambda name: name.startswith("ARGM"), np.bool_)
    return negates & ~((first == _NOT) & is_among(second, _NOT_NEGATED))


def _follows_no_longer(batch: Batch, lemmas: Strings, words: Ints) -> Flags:
    """Whether "no longer" leads up to each word. A parser often splits it into two phrases."""
    word = batch.word["word"]
    between = (lemmas.isin({"be", "have"}) | batch.tags.isin({"MD", "RB"})) & (word != _LONGER)
    nearest = np.maximum.accumulate(np.where(between, 0, np.arange(len(word))))[words - 1]
    inside = (batch.sentence_start[words] < nearest) & (nearest < words)
    return inside & (word[nearest] == _LONGER) & (word[nearest - 1] == _NO)


def _antecedents(arguments: Arguments, count: int) -> Ints:
    """For each `R-` argument, the nearest with the role that it refers to."""
    found, roles = np.full_like(arguments.predicate, -1), arguments.role.tolist()
    relative = np.flatnonzero(arguments.role.map(lambda name: name.startswith("R-"), np.bool_))
    bounds = offsets_by_owner(arguments.predicate, count)[
        arguments.predicate[relative, None] + np.arange(2)
    ]
    for at, (first, last) in zip(relative.tolist(), bounds.tolist(), strict=True):
        same = [other for other in range(first, last) if roles[other] == roles[at][2:]]
        found[at] = min(same, key=lambda other: abs(other - at), default=first - 1) - first
    return found


def _parents(batch: Batch, predicates: Predicates, arguments: Arguments) -> Ints:
    """The verb of the shortest argument that holds each predicate.

    A noun is no parent, since it and its light verb are each other's arguments.
    """
    arguments = arguments.take(predicates.kind[arguments.predicate] == VERB)
    holder, verb = np.full(len(batch.words), -1, np.int32), predicates.word[arguments.predicate]
    # Coordinated verbs share an argument; the nearer is written later, and so wins.
    order = np.lexsort((-np.abs(verb - arguments.start), arguments.start - arguments.end))
    offsets, words = ranges(arguments.start[order], arguments.end[order])
    holder[words] = np.repeat(verb[order], np.diff(offsets))
    return holder[predicates.word]
