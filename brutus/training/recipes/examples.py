"""The frame files' examples as training data, less those taken from a held-out set."""

import re
from collections.abc import Iterable, Iterator

from brutus.core.propositions import AUXILIARY_ROLESETS
from brutus.core.sentences import Sentence
from brutus.formats.propbank.frames import Roleset

RUN = 6  # an example is often a corpus sentence cut short, so sharing this many words is a match


def unseen_examples(frames: Iterable[Roleset], held_out: Iterable[Sentence]) -> list[Sentence]:
    taken = {run for sentence in held_out for run in _runs(sentence, range(3, RUN + 1))}
    return [
        example
        for roleset in frames
        if roleset.id not in AUXILIARY_ROLESETS
        for example in roleset.examples
        if taken.isdisjoint(_runs(example, [RUN]))
    ]


def _runs(sentence: Sentence, lengths: Iterable[int]) -> Iterator[tuple[str, ...]]:
    """Each run of words of these lengths; the whole sentence where it is shorter."""
    words = tuple(re.findall(r"[^\W_]+", " ".join(sentence.words).lower()))
    for length in lengths:
        for start in range(max(1, len(words) - length + 1)):
            yield words[start : start + length]
