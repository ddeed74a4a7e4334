"""Each word's lemma, from the encoder's scores for the rules."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from brutus.core.arrays import Floats
from brutus.parser.lemma_rules import apply_rule

_RULES_TRIED = 12
_KNOWN_WORD_BONUS = 6.0


class Lemmatizer:
    """The encoder sees little of spelling, so an edit that gives a known word is preferred."""

    def __init__(self, rules: Sequence[str], knows: Callable[[str], bool]) -> None:
        self._rules, self._knows = rules, knows
        self._trusted = lru_cache(1 << 16)(self._if_trusted)

    def lemmas(self, words: Sequence[str], logits: Floats) -> tuple[str, ...]:
        lemmas = list(map(self._trusted, logits.argmax(1).tolist(), words))
        place = 0
        for _ in range(lemmas.count("")):
            place = lemmas.index("", place)
            lemmas[place] = self._likeliest(words[place], logits[place])
        return tuple(lemmas)

    def _if_trusted(self, rule: int, word: str) -> str:
        lemma = apply_rule(self._rules[rule], word)
        return lemma if lemma and (self._rules[rule].endswith("||") or self._knows(lemma)) else ""

    def _likeliest(self, word: str, logits: Floats) -> str:
        scores = {}
        for rule in np.argsort(logits)[-_RULES_TRIED:].tolist():
            if lemma := apply_rule(self._rules[rule], word):
                known = lemma.lower() != word.lower() and self._knows(lemma)
                scores[lemma] = logits[rule] + _KNOWN_WORD_BONUS * known
        return max(scores, key=scores.__getitem__, default=word)
