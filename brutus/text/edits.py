"""Changes to a text that remember where each character came from."""

import io
from array import array
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Ints

Edit = tuple[int, int, str]  # a span, and the one character or none that replaces it


class Alignment(NamedTuple):
    """The spans [edits + 1, 2] that one round of edits changed, after an empty one at 0."""

    old: Ints
    new: Ints


class Edited(NamedTuple):
    text: str
    rounds: tuple[Alignment, ...] = ()

    def apply(self, edits: Iterable[Edit]) -> Edited:
        """The text after these edits, which are in order and do not overlap."""
        result, spans = io.StringIO(), array("i", (0, 0, 0, 0))
        done = length = 0
        for start, end, replacement in edits:
            length += result.write(self.text[done:start] + replacement)
            spans.extend((start, end, length - len(replacement), length))
            done = end
        if not done:
            return self
        result.write(self.text[done:])
        table = np.frombuffer(spans, np.int32).reshape(-1, 4)
        columns = Alignment(np.asfortranarray(table[:, :2]), np.asfortranarray(table[:, 2:]))
        return Edited(result.getvalue(), (*self.rounds, columns))

    def original_spans(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """Where these spans, none of them empty, were before any edit."""
        for old, new in reversed(self.rounds):
            start, end = _moved(start, new, old, 0), _moved(end - 1, new, old, 1)
        return start, end

    def position(self, original: int) -> int:
        """Where an offset of the original text is now."""
        for old, new in self.rounds:
            original = int(_moved(np.array([original], np.int32), old, new, 0)[0])
        return original


def _moved(characters: Ints, source: Ints, target: Ints, side: int) -> Ints:
    """Where each character starts (side 0) or ends (side 1) in the other text."""
    edit = np.searchsorted(source[:, 0], characters, "right") - 1
    beyond = characters - source[edit, 1]
    return np.where(beyond < 0, target[edit, side], target[edit, 1] + beyond + side)
