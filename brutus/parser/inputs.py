"""Words as the encoder's input: word pieces, and the spelling that an uncased encoder loses."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from brutus.text.spelling import plain

MAX_WORDS = 120
MAX_PIECES_PER_WORD = 4  # so that MAX_WORDS words fit the encoder's 512 positions
MAX_LETTERS = 40
SPELLING_BUCKETS = 2048


def _shape(word: str) -> str:
    classes = "".join(
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else "." for c in word
    )
    return re.sub(r"(.)\1+", r"\1\1", classes)[:5]


def _bucket(feature: str) -> int:
    return zlib.crc32(feature.encode()) % SPELLING_BUCKETS


class PieceReader:
    """Turns a sentence's words into rows of (piece, shape, suffix, word number)."""

    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in an article is only text
        self._opening, self._closing = ((piece, 0, 0) for piece in self._tokenizer.encode("").ids)
        self._word_rows = lru_cache(maxsize=100_000)(self._spell)

    def rows(self, words: Sequence[str]) -> NDArray[np.int64]:
        """[pieces, 4]. The opening mark is word 0, and the closing mark comes after the last."""
        spelt = [(self._opening,), *(self._word_rows(word) for word in words), (self._closing,)]
        return np.array([(*row, number) for number, rows in enumerate(spelt) for row in rows])

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be a piece of its own."""
        return len(self._word_rows(word)) == 1

    def _spell(self, word: str) -> tuple[tuple[int, int, int], ...]:
        word = plain(word[:MAX_LETTERS])
        # The space starts a word for byte-level vocabularies; invisible words have no pieces.
        pieces = self._pieces(" " + word) or self._pieces(" *")
        if len(pieces) > MAX_PIECES_PER_WORD:
            pieces[MAX_PIECES_PER_WORD - 1 : -1] = []
        shape, suffix = _bucket("shape " + _shape(word)), _bucket(word[-3:].lower())
        return tuple((piece, shape, suffix) for piece in pieces)

    def _pieces(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
