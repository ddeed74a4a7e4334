"""The words that head a span: as the derivation has it, and as content words."""

import re
from collections.abc import Sequence

import numpy as np

from brutus.core.sentences import Sentence
from brutus.core.trees import Span
from brutus.features import facets
from brutus.features.batch import Batch

_VERB_PHRASE = re.compile(r"S\[(b|ng|pt|pss|to)\]\\NP")
_OBJECT = re.compile(r"NP?(\[\w+\])?|PP|S\[(ng|adj)\]\\NP")
_AUXILIARIES = frozenset({"be", "have", "do"})
_FUNCTION_TAGS = frozenset({"IN", "TO", "POS", "WRB", "RP"})  # and whatever takes a bare noun
_MOST_FUNCTION_WORDS = 8  # in a row, as in "that it will not have been"


class HeadFinder:
    def __init__(self, batch: Batch) -> None:
        self._batch, self._replay = batch, batch.replay
        # In post-order, the head of a phrase has the highest node of any word in it.
        self._height: list[int] = np.where(batch.is_punctuation, -1, batch.phrase).tolist()
        self._conjunctions: list[int] = np.cumsum(batch.kind == facets.CONJUNCTION).tolist()

    def head(self, start: int, end: int) -> int:
        heights = self._height[start:end]
        return start + heights.index(max(heights))

    def content(self, start: int, end: int, lemmas: Sequence[str]) -> tuple[list[int], str | None]:
        """The content word of each conjunct, and the preposition that leads to the first."""
        if end - start == 1:
            return [start], None
        head = self.head(start, end)
        node, first_head = self._batch.phrase[head], self._replay.first_head
        conjuncts = self._replay.heads[first_head[node] : first_head[node + 1]].tolist()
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
        # "because of" is one preposition, and so is "out of".
        run = [word for at, word in enumerate(prepositions) if word == prepositions[0] + at]
        preposition = " ".join(self._batch.words[word] for word in run).lower()
        return sorted(heads.union(waiting)), preposition or None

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
        tag = self._batch.tags[word]
        if tag.startswith(("NN", "PRP", "CD")):
            return []
        category = self._batch.describe(word)
        taken = category.arguments
        if not taken or category.is_modifier:
            return []
        slot = len(taken)
        if tag == "MD" or lemma in _AUXILIARIES:
            slot = next((at + 1 for at, t in enumerate(taken) if _VERB_PHRASE.fullmatch(t)), 0)
        elif not (tag in _FUNCTION_TAGS or taken[-1] == "N" or self._governs(word)):
            return []
        replay = self._replay
        links = slice(replay.first_dependency[word], replay.first_dependency[word + 1])
        fillers = zip(replay.slot[links].tolist(), replay.argument[links].tolist(), strict=True)
        return self._conjoined(sorted(w for s, w in fillers if s == slot), start, end)

    def _governs(self, word: int) -> bool:
        """Whether it is a preposition, as "in" is and "according" too, but not "to" or "that"."""
        batch, category = self._batch, self._batch.describe(word)
        if batch.tags[word] in ("VBG", "VBN", "RB"):
            prepositional = category.is_adjunct or category.bare.lstrip("(").startswith("PP")
        else:
            prepositional = batch.tags[word] in ("IN", "TO", "RP")
        takes_object = any(map(_OBJECT.fullmatch, category.arguments[-1:]))
        return prepositional and takes_object and bool(batch.complement[word] > word)


def span_heads(sentences: Sequence[Sentence], spans: Sequence[Sequence[Span]]) -> list[list[int]]:
    """The derivation's head word of each span of each sentence."""
    batch = Batch(sentences, ["ccg"])
    finder = HeadFinder(batch)
    return [
        [finder.head(offset + start, offset + end) - offset for start, end in own]
        for offset, own in zip(batch.first_word[:-1].tolist(), spans, strict=True)
    ]
