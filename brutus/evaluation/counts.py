"""Precision, recall and accuracy, in percent."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


@dataclass
class Counts:
    correct: int = 0
    excess: int = 0
    missed: int = 0

    def add(self, gold: Iterable[Hashable], predicted: Iterable[Hashable]) -> None:
        wanted, found = Counter(gold), Counter(predicted)
        self.correct += (wanted & found).total()
        self.excess += (found - wanted).total()
        self.missed += (wanted - found).total()

    @property
    def precision(self) -> float:
        return percent(self.correct, self.correct + self.excess)

    @property
    def recall(self) -> float:
        return percent(self.correct, self.correct + self.missed)

    @property
    def f1(self) -> float:
        return percent(2 * self.correct, 2 * self.correct + self.excess + self.missed)
