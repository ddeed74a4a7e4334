"""Words as the encoder's input: word pieces, and the spelling that an uncased encoder loses."""

import re
import struct
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from brutus.text.spelling import plain

MAX_WORDS = 120
MAX_PIECES_PER_WORD = 4  # so that MAX_WORDS words fit the encoder's 512 positions
MAX_LETTERS = 40
SPELLING_BUCKETS = 2048
_SPELLING = struct.Struct(f"={2 + MAX_PIECES_PER_WORD}i")


def is_parsable(words: Sequence[str]) -> bool:
    return 0 < len(words) <= MAX_WORDS and all(words)


def _shape(word: str) -> str:
    return _shortened("".join(map(_character_class, word)))


@lru_cache(4096)
def _character_class(c: str) -> str:
    return "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else "."


@lru_cache(4096)
def _shortened(classes: str) -> str:
    return re.sub(r"(.)\1+", r"\1\1", classes)[:5]


def _bucket(feature: str) -> int:
    return zlib.crc32(feature.encode()) % SPELLING_BUCKETS


class PieceReader:
    """Gives each word a *spelling*: its shape, its suffix, and its pieces, padded with -1."""

    def __init__(self, tokenizer_file: Path, remembered: int | None = 100_000) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in an article is only text
        self._marks = [_packed(0, 0, [piece]) for piece in self._tokenizer.encode("").ids]
        self._spelling = lru_cache(remembered)(self._spell)

    def spellings(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.int32]:
        """[sentences, words, 6], for sentences of one length."""
        return _unpacked(map(self._spelling, chain.from_iterable(sentences))).reshape(
            len(sentences), -1, 2 + MAX_PIECES_PER_WORD
        )

    def rows(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.int64]:
        """[sentences, pieces, 4] of piece, shape, suffix and word number, which is -1 in padding.

        The opening mark is word 0, and the closing mark comes after the last.
        """
        opening, closing = self._marks
        marked = ((opening, *map(self._spelling, words), closing) for words in sentences)
        spellings = _unpacked(chain.from_iterable(marked))
        word, slot = np.nonzero(spellings[:, 2:] >= 0)
        first_word = np.cumsum([0, *(len(words) + 2 for words in sentences)])
        sentence = np.searchsorted(first_word, word, "right") - 1
        place = np.arange(len(word)) - np.searchsorted(word, first_word)[sentence]
        rows = np.full((len(sentences), place.max() + 1, 4), [0, 0, 0, -1], np.int64)
        rows[sentence, place] = np.column_stack(
            [spellings[word, 2 + slot], spellings[word, :2], word - first_word[sentence]]
        )
        return rows

    def _spell(self, word: str) -> bytes:
        word = plain(word[:MAX_LETTERS])
        # The space starts a word for byte-level vocabularies; invisible words have no pieces.
        pieces = self._pieces(" " + word) or self._pieces(" *")
        if len(pieces) > MAX_PIECES_PER_WORD:
            pieces[MAX_PIECES_PER_WORD - 1 : -1] = []
        return _packed(_bucket("shape " + _shape(word)), _bucket(word[-3:].lower()), pieces)

    def _pieces(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


def _packed(shape: int, suffix: int, pieces: list[int]) -> bytes:
    """As bytes, a batch's spellings join into an array with no loop in Python."""
    return _SPELLING.pack(shape, suffix, *pieces, *[-1] * (MAX_PIECES_PER_WORD - len(pieces)))


def _unpacked(spellings: Iterable[bytes]) -> NDArray[np.int32]:
    return np.frombuffer(b"".join(spellings), np.int32).reshape(-1, 2 + MAX_PIECES_PER_WORD)
