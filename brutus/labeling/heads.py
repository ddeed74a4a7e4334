"""The words that head a span: as the derivation has it, and as content words."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from brutus.ccg.categories import CACHE_SIZE, describe
from brutus.ccg.replay import Replay
from brutus.core.arrays import Flags, Ints, kernel
from brutus.core.strings import Strings, distinct_pairs
from brutus.features import attributes
from brutus.features.batch import Batch

_VERB_PHRASE = re.compile(r"S\[(b|ng|pt|pss|to)\]\\NP")
_OBJECT = re.compile(r"NP?(\[\w+\])?|PP|S\[(ng|adj)\]\\NP")
_AUXILIARIES = frozenset({"be", "have", "do"})
_FUNCTION_TAGS = frozenset({"IN", "TO", "POS", "WRB", "RP"})  # and whatever takes a bare noun
_MOST_FUNCTION_WORDS = 8  # in a row, as in "that it will not have been"


class _Words(NamedTuple):
    """All are [words]."""

    phrase: Ints
    conjunctions: Ints  # how many there are up to the word
    passing_slot: Ints  # the slot whose filler takes a function word's place, or 0
    is_preposition: Flags


def derivation_heads(batch: Batch, start: Ints, end: Ints) -> Ints:
    """Each span's head word. In post-order, its phrase is the last of any word's in the span."""
    height = np.where(batch.is_punctuation, -1, batch.phrase).astype(np.int64)
    last = len(height)
    keys = np.append((height << 32) + last - np.arange(last), 0)  # a tie goes to the first word
    highest = np.maximum.reduceat(keys, np.column_stack([start, end]).ravel())[::2]
    return (last - (highest & 0xFFFFFFFF)).astype(np.int32)


def content_heads(
    batch: Batch, lemmas: Strings, start: Ints, end: Ints
) -> tuple[Ints, Ints, Strings]:
    """The content word of each conjunct: how many each span has, and the words.

    Then the preposition that leads to each span's first, or "".
    """
    codes, *pairs = distinct_pairs(batch.categories, batch.tags)
    slots = np.array(list(map(_slots, *pairs, strict=True)), np.int32).reshape(-1, 3)
    own, as_auxiliary, as_preposition = slots[codes].T
    is_preposition = (as_preposition >= 0) & (batch.complement > np.arange(len(codes)))
    slot = np.where(is_preposition, np.maximum(own, as_preposition), own)
    slot = np.where(lemmas.isin(_AUXILIARIES) | batch.tags.equals("MD"), as_auxiliary, slot)
    conjunctions = np.cumsum(batch.kind == attributes.CONJUNCTION, dtype=np.int32)
    words = _Words(batch.phrase, conjunctions, slot, is_preposition)
    head = derivation_heads(batch, start, end)
    first_head, heads, (first, last) = _descend(batch.replay, words, head, start, end)

    led = np.flatnonzero(last > first)
    prepositions = batch.words.take(first[led])
    for at in np.flatnonzero((last - first)[led] > 1).tolist():
        run = batch.words.at(np.arange(first[led[at]], last[led[at]]))
        prepositions = prepositions.replace(np.array([at]), Strings.of([" ".join(run.tolist())]))
    lower = Strings.of(map(str.lower, prepositions.values)).at(prepositions.codes)
    return np.diff(first_head), heads, Strings(np.zeros_like(start), [""]).replace(led, lower)


@kernel
def _descend(
    replay: Replay, words: _Words, head: Ints, start: Ints, end: Ints
) -> tuple[Ints, Ints, Ints]:
    """From each span's `head` through function words. The last array [2, spans] has the run of
    prepositions that comes first: "because of" is one preposition, and so is "out of"."""
    first_head, runs = np.zeros(len(head) + 1, np.int32), np.zeros((2, len(head)), np.int32)
    found = np.empty((end - start).sum(), np.int32)
    depth = np.empty_like(words.phrase)  # [words]: 0 if not reached, or -1 for a content head
    fillers, count = np.empty(len(replay.argument) + len(replay.heads), np.int32), 0
    for span in range(len(head)):
        left, right, node = start[span], end[span], words.phrase[head[span]]
        for word in range(left, right):
            depth[word] = 0
        conjuncts = replay.first_head[node + 1] - replay.first_head[node]
        for at in range(conjuncts):
            fillers[at] = replay.heads[replay.first_head[node] + at]
        leading = _reach(fillers, conjuncts, words.conjunctions, left, right, depth, 1)
        if leading < 0:
            leading, depth[head[span]] = head[span], 1
        runs[0, span] = runs[1, span] = leading
        for level in range(1, _MOST_FUNCTION_WORDS + 1):
            passed = False
            for word in range(left, right):
                if depth[word] != level:
                    continue
                links = 0
                for link in range(replay.first_dependency[word], replay.first_dependency[word + 1]):
                    fillers[links] = replay.argument[link]
                    links += replay.slot[link] == words.passing_slot[word]
                below = _reach(fillers, links, words.conjunctions, left, right, depth, level + 1)
                depth[word], passed = -(below < 0), passed or below >= 0
                if word == leading == runs[1, span] and below >= 0 and words.is_preposition[word]:
                    leading, runs[1, span] = below, word + 1
            if not passed:
                break
        for word in range(left, right):
            if depth[word]:
                found[count] = word
                count += 1
        first_head[span + 1] = count
    return first_head, found[:count], runs


@kernel
def _reach(
    words: Ints, count: int, conjunctions: Ints, left: int, right: int, depth: Ints, level: int
) -> int:
    """Sets the depth of those of words[:count], which ascend, that lie from left to right.

    A derivation joins an appositive as it does a conjunct, so words after the last conjunction's
    are dropped. Gives the first word, or -1.
    """
    first = previous = last = -1
    for at in range(count):
        if left <= words[at] < right:
            if first < 0:
                first = last = words[at]
            elif conjunctions[words[at]] > conjunctions[previous]:
                last = words[at]
            previous = words[at]
    for at in range(count):
        if 0 <= first <= words[at] <= last and depth[words[at]] >= 0:
            depth[words[at]] = level
    return first


@lru_cache(CACHE_SIZE)
def _slots(category: str, tag: str) -> tuple[int, int, int]:
    """The slot that a word passes its place to: in any case, if it is an auxiliary, and if it has
    an object. The last is -1 unless it is a preposition, as "according" is, but not "that"."""
    described = describe(category)
    taken = described.arguments
    if tag in ("VBG", "VBN", "RB"):
        prepositional = described.is_adjunct or described.bare.lstrip("(").startswith("PP")
    else:
        prepositional = tag in ("IN", "TO", "RP")
    prepositional = prepositional and any(map(_OBJECT.fullmatch, taken[-1:]))
    if tag.startswith(("NN", "PRP", "CD")) or not taken or described.is_modifier:
        return 0, 0, prepositional - 1
    own = len(taken) if tag in _FUNCTION_TAGS or taken[-1] == "N" else 0
    verb_phrase = next((at + 1 for at, t in enumerate(taken) if _VERB_PHRASE.fullmatch(t)), 0)
    return own, verb_phrase, len(taken) if prepositional else -1
