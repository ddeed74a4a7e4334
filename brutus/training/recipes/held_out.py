"""Keeping the sentences that are scored out of everything that is learnt."""

import re
from collections.abc import Iterable, Iterator, Sequence

from brutus.parser.inputs import is_parsable
from brutus.training.recipes.open_corpora import OpenCorpora
from brutus.training.recipes.word_corpora import read_qanom

SCORED = ("newswire", "ewt-dev", "ewt-test")
HELD_OUT_FILE = "qanom/annot.dev.csv.xz"
RUN = 6  # an example is often a corpus sentence cut short, so sharing this many words is a match
_FEWEST_WORDS = 3


class HeldOut:
    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        self._runs = {run for words in sentences for run in _runs(words, range(3, RUN + 1))}

    def overlaps(self, words: Sequence[str]) -> bool:
        return not self._runs.isdisjoint(_runs(words, [RUN]))

    def allows(self, words: Sequence[str]) -> bool:
        """Whether a raw sentence may be learnt from."""
        return is_parsable(words) and len(words) >= _FEWEST_WORDS and not self.overlaps(words)


def kept_from_students(corpora: OpenCorpora) -> HeldOut:
    """The scored sentences, and those that the maxent models must meet as unseen text."""
    sentences = [*corpora.halves()[1], *(one for name in SCORED for one in corpora.sentences(name))]
    qanom = read_qanom(corpora.path(HELD_OUT_FILE))
    return HeldOut([*(one.words for one in sentences), *(one.words for one in qanom)])


def _runs(sentence: Sequence[str], lengths: Iterable[int]) -> Iterator[tuple[str, ...]]:
    """Each run of words of these lengths; the whole sentence where it is shorter."""
    words = tuple(re.findall(r"[^\W_]+", " ".join(sentence).lower()))
    for length in lengths:
        for start in range(max(1, len(words) - length + 1)):
            yield words[start : start + length]
