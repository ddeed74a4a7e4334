"""Keeping the sentences that are scored out of everything that is learnt."""

import re
from collections.abc import Iterable, Iterator, Sequence

RUN = 6  # an example is often a corpus sentence cut short, so sharing this many words is a match


class HeldOut:
    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        self._runs = {run for words in sentences for run in _runs(words, range(3, RUN + 1))}

    def overlaps(self, words: Sequence[str]) -> bool:
        return not self._runs.isdisjoint(_runs(words, [RUN]))


def _runs(sentence: Sequence[str], lengths: Iterable[int]) -> Iterator[tuple[str, ...]]:
    """Each run of words of these lengths; the whole sentence where it is shorter."""
    words = tuple(re.findall(r"[^\W_]+", " ".join(sentence).lower()))
    for length in lengths:
        for start in range(max(1, len(words) - length + 1)):
            yield words[start : start + length]
