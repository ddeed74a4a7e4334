"""The words that could head an argument of a verb, and the phrase that each projects to."""

from typing import NamedTuple

import numpy as np

from brutus.ccg.replay import Replay
from brutus.core.arrays import Flags, Hashes, Ints, kernel
from brutus.core.forests import Forest
from brutus.features import attributes
from brutus.features.batch import Batch
from brutus.features.edges import settle_edges
from brutus.features.symbols import is_among, symbols

_VERBAL = symbols(["MD", "VB", "TO"])
_AT, _LEAST, _NUMBER = symbols(["at", "least", "CD"])


class Candidates(NamedTuple):
    """By verb, then from left to right."""

    verb: Ints  # an index into the verbs
    word: Ints
    start: Ints  # the span that projection gives the word
    end: Ints


class Projections(NamedTuple):
    """Candidates with what only the derivation can tell of them."""

    candidates: Candidates
    node: Ints
    link: Ints  # the PARG dependency between the verb and the word, or -1


def project(batch: Batch, verbs: Ints) -> Projections:
    """Prune each verb's sentence to its candidates, and move each up to the highest node it heads.

    A word is a candidate if it heads a phrase that holds the verb, hangs from such a word, or
    shares a PARG dependency with the verb.
    """
    verbal = is_among(batch.word["part_of_speech"], _VERBAL)
    verb, word, node, link, start, end = _project(
        verbs,
        batch.derivation,
        batch.replay,
        batch.phrase,
        batch.governor,
        batch.complement,
        batch.node["bare"],
        batch.is_punctuation,
        verbal,
        int((batch.sentence_end - batch.sentence_start)[verbs].sum()),
    )
    start = _with_at_least(batch, verbs[verb], start)
    return Projections(
        Candidates(verb, word, *settle_edges(batch, verbs[verb], start, end)), node, link
    )


def _with_at_least(batch: Batch, verb: Ints, start: Ints) -> Ints:
    """Parsers often hang the "at least" of "at least ten people" on the clause: take it back."""
    word, earlier = batch.word["word"], np.maximum(start - 2, batch.sentence_start[start])
    quantified = (word[earlier] == _AT) & (word[start - 1] == _LEAST) & (earlier == start - 2)
    quantified &= (batch.word["tag"][start] == _NUMBER) & ((verb < earlier) | (start < verb))
    return np.where(quantified, earlier, start)


@kernel
def _project(
    verbs: Ints,
    forest: Forest,
    replay: Replay,
    phrase: Ints,
    governor: Ints,
    complement: Ints,
    bare: Hashes,
    is_punctuation: Flags,
    verbal: Flags,
    capacity: int,
) -> Ints:
    """[6, candidates]: each one's verb, word, node, link, start and end. `bare` is per node."""
    found = np.empty((6, capacity), np.int32)
    holds = np.full_like(phrase, -1)  # [words], the latest verb that is inside the word's phrase
    below = phrase.copy()  # [words], the word's highest node short of that verb
    count = 0
    for index in range(len(verbs)):
        verb = verbs[index]
        node = root = forest.leaf[verb]
        while node >= 0:
            head = replay.head[node]
            if holds[head] != index:
                holds[head], below[head] = index, replay.head_child[node]
            root, node = node, forest.parent[node]

        for word in range(forest.start[root], forest.end[root]):
            if word == verb or is_punctuation[word]:
                continue
            link = _link(replay, verb, word)
            if link < 0:
                link = _link(replay, word, verb)
            over_verb = holds[word] == index
            if not (over_verb or link >= 0 or holds[governor[word]] == index):
                continue
            node = below[word] if over_verb else phrase[word]
            takes_verb = link >= 0 and replay.functor[link] == word
            takes_verb |= complement[word] >= 0 and holds[complement[word]] == index
            if over_verb and verbal[word] and takes_verb:
                node = forest.leaf[word]  # "will" is an argument by itself, without its "not"
            top = node
            while (
                over_verb and word < verb and bare[top] == attributes.NOUN and top != phrase[word]
            ):
                top = forest.parent[top]  # "a plan to sell" has its determiner above the verb
            found[0, count], found[1, count], found[2, count] = index, word, node
            found[3, count], found[4, count] = link, forest.start[top]
            found[5, count] = forest.end[node]
            count += 1
    return found[:, :count].copy()


@kernel
def _link(replay: Replay, functor: int, argument: int) -> int:
    """The first dependency from this functor to this argument, or -1."""
    for link in range(replay.first_dependency[functor], replay.first_dependency[functor + 1]):
        if replay.argument[link] == argument:
            return link
    return -1
