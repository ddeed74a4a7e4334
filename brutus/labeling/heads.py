"""The words that head a span: as the derivation has it, and as content words."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from brutus.ccg.categories import CACHE_SIZE, describe
from brutus.core.sentences import Sentence
from brutus.core.trees import Span
from brutus.features import attributes
from brutus.features.batch import Batch

_VERB_PHRASE = re.compile(r"S\[(b|ng|pt|pss|to)\]\\NP")
_OBJECT = re.compile(r"NP?(\[\w+\])?|PP|S\[(ng|adj)\]\\NP")
_AUXILIARIES = frozenset({"be", "have", "do"})
_FUNCTION_TAGS = frozenset({"IN", "TO", "POS", "WRB", "RP"})  # and whatever takes a bare noun
_MOST_FUNCTION_WORDS = 8  # in a row, as in "that it will not have been"


class HeadFinder:
    def __init__(self, batch: Batch) -> None:
        self._batch, replay = batch, batch.replay
        # Views give plain ints, several times faster than indexing an array does.
        self._phrase, self._complement = batch.phrase.data, batch.complement.data
        self._first_head, self._heads = replay.first_head.data, replay.heads.data
        self._first_link = replay.first_dependency.data
        self._slot, self._argument = replay.slot.data, replay.argument.data
        self._category = batch.derivation.label[batch.derivation.leaf].data
        # In post-order, the head of a phrase has the highest node of any word in it.
        self._height: list[int] = np.where(batch.is_punctuation, -1, batch.phrase).tolist()
        self._conjunctions: list[int] = np.cumsum(batch.kind == attributes.CONJUNCTION).tolist()

    def head(self, start: int, end: int) -> int:
        heights = self._height[start:end]
        return start + heights.index(max(heights))

    def content(self, start: int, end: int, lemmas: Sequence[str]) -> tuple[list[int], str | None]:
        """The content word of each conjunct, and the preposition that leads to the first."""
        if end - start == 1:
            return [start], None
        head = self.head(start, end)
        node = self._phrase[head]
        conjuncts = self._heads[self._first_head[node] : self._first_head[node + 1]].tolist()
        waiting = self._conjoined(conjuncts, start, end) or [head]
        heads: set[int] = set()
        prepositions: list[int] = []
        for depth in range(_MOST_FUNCTION_WORDS):
            below = []
            for word in waiting:
                complements = self._complements(word, lemmas[word], start, end)
                if not complements:
                    heads.add(word)
                elif word == waiting[0] and len(prepositions) == depth and self._governs(word):
                    prepositions.append(word)
                below += complements
            if not (waiting := below):
                break
        found = sorted(heads.union(waiting))
        if not prepositions:
            return found, None
        # "because of" is one preposition, and so is "out of".
        run = [word for at, word in enumerate(prepositions) if word == prepositions[0] + at]
        return found, " ".join([self._batch.words[word] for word in run]).lower() or None

    def _conjoined(self, words: list[int], start: int, end: int) -> list[int]:
        """Those in the span. A derivation joins an appositive as it does a conjunct: drop it."""
        words = [word for word in words if start <= word < end]
        if len(words) < 2:
            return words
        counts = self._conjunctions
        ends = [at for at in range(1, len(words)) if counts[words[at]] > counts[words[at - 1]]]
        return words[: max(ends, default=0) + 1]

    def _complements(self, word: int, lemma: str, start: int, end: int) -> list[int]:
        """The heads that a function word passes its place to; none for a content word."""
        tag, category = self._batch.tags[word], self._batch.categories[self._category[word]]
        slot = _passing_slot(category, tag, lemma in _AUXILIARIES, self._complement[word] > word)
        if not slot:
            return []
        links = range(self._first_link[word], self._first_link[word + 1])
        fillers = [self._argument[link] for link in links if self._slot[link] == slot]
        return self._conjoined(sorted(fillers), start, end)

    def _governs(self, word: int) -> bool:
        tag, category = self._batch.tags[word], self._batch.categories[self._category[word]]
        return self._complement[word] > word and _is_preposition(category, tag)


@lru_cache(CACHE_SIZE)
def _passing_slot(category: str, tag: str, is_auxiliary: bool, has_object: bool) -> int:
    """The slot whose filler takes a function word's place; 0 for a content word."""
    described = describe(category)
    taken = described.arguments
    if tag.startswith(("NN", "PRP", "CD")) or not taken or described.is_modifier:
        return 0
    if tag == "MD" or is_auxiliary:
        return next((at + 1 for at, t in enumerate(taken) if _VERB_PHRASE.fullmatch(t)), 0)
    governs = has_object and _is_preposition(category, tag)
    return len(taken) if tag in _FUNCTION_TAGS or taken[-1] == "N" or governs else 0


@lru_cache(CACHE_SIZE)
def _is_preposition(category: str, tag: str) -> bool:
    """As "in" is and "according" too, but not "to" or "that"."""
    described = describe(category)
    if tag in ("VBG", "VBN", "RB"):
        prepositional = described.is_adjunct or described.bare.lstrip("(").startswith("PP")
    else:
        prepositional = tag in ("IN", "TO", "RP")
    return prepositional and any(map(_OBJECT.fullmatch, described.arguments[-1:]))


def span_heads(sentences: Sequence[Sentence], spans: Sequence[Sequence[Span]]) -> list[list[int]]:
    """The derivation's head word of each span of each sentence."""
    batch = Batch(sentences, ["ccg"])
    finder = HeadFinder(batch)
    return [
        [finder.head(offset + start, offset + end) - offset for start, end in own]
        for offset, own in zip(batch.first_word[:-1].tolist(), spans, strict=True)
    ]
