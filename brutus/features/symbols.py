"""Strings as 64-bit symbols, which depend on nothing but their spelling."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from brutus.core.arrays import Flags, Hashes, Ints, kernel

ABSENT = np.uint64(0)  # the symbol of "": a feature that reads it does not fire
MARKS = {0: ""}  # the spellings of the symbols that no sentence supplies
_CACHED = 1 << 16

Attributes = dict[str, Hashes]


@lru_cache(1 << 13)  # tags and suffixes; a word's symbols are kept by its `attribute_reader`
def symbol(text: str) -> int:
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little") if text else 0


def symbols(texts: Iterable[str]) -> Hashes:
    return np.fromiter(map(symbol, texts), np.uint64)


def marks(*texts: str) -> Hashes:
    """Symbols for the fixed values of a column, such as "before" and "after"."""
    MARKS.update((symbol(text), text) for text in texts)
    return symbols(texts)


NONE, YES, NO, COMMA = marks("none", "yes", "no", ",")
NUMBERS = marks(*map(str, range(9)), "9+")


def yes_or_no(flags: Flags) -> Hashes:
    return np.where(flags, YES, NO)


def numbers(counts: NDArray[Any]) -> Hashes:
    return NUMBERS[np.minimum(counts, len(NUMBERS) - 1)]


def attribute_reader(
    spell: Callable[..., tuple[str, ...]], names: tuple[str, ...]
) -> Callable[..., Attributes]:
    """A function from codes, and the distinct values that they number, to columns of symbols.

    `spell` gives a value's attributes as strings. Its results are remembered.
    """
    packed = lru_cache(_CACHED)(lambda *value: symbols(spell(*value)).tobytes())

    def read(codes: Ints, *values: Iterable[Any]) -> Attributes:
        table = np.frombuffer(b"".join(map(packed, *values, strict=True)), np.uint64).reshape(
            -1, len(names)
        )
        return dict(zip(names, table.T.take(codes, axis=1), strict=True))

    return read


def is_among(column: Hashes, wanted: Hashes) -> Flags:
    """`np.isin`, which is slower when few are wanted."""
    return (column == wanted[:, None]).any(axis=0)


class Sequences(NamedTuple):
    """A sequence of symbols for each row, such as a treepath."""

    rows: int
    row: Ints  # [items], ascending
    item: Hashes  # [items]
    joint: Hashes  # [items], what is written before the item, unless it is its row's first

    @classmethod
    def listed(cls, rows: int, row: Ints, item: Hashes) -> Sequences:
        return cls(rows, row, item, np.full(len(row), COMMA))

    @classmethod
    def joined(cls, joint: np.uint64, *columns: Hashes) -> Sequences:
        """Each row's values in these columns, leaving out those that are absent."""
        item = np.stack(columns, axis=1).ravel()
        row = np.arange(len(item), dtype=np.int32) // len(columns)
        return cls(len(columns[0]), row, item, np.full(len(row), joint)).where(item != ABSENT)

    def where(self, keep: Flags) -> Sequences:
        return Sequences(self.rows, self.row[keep], self.item[keep], self.joint[keep])

    def without_repeats(self) -> Sequences:
        keep = np.ones(len(self.row), np.bool_)
        keep[1:] = (self.row[1:] != self.row[:-1]) | (self.item[1:] != self.item[:-1])
        return self.where(keep)

    def folded(self) -> Hashes:
        """One symbol a row: `none` if it is empty, and absent if any of its items is."""
        folded = np.full(self.rows, NONE)
        _fold(self.row, self.item, self.joint, folded)
        return folded


Column = Hashes | Sequences


@kernel
def mix(first: np.uint64, second: np.uint64) -> np.uint64:
    """The symbol of an ordered pair, absent if either half is."""
    if first == 0 or second == 0:
        return ABSENT
    mixed = (first ^ (first >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) + second
    return (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0x94D049BB133111EB)


@kernel
def _fold(row: Ints, item: Hashes, joint: Hashes, folded: Hashes) -> None:
    """Mix each joint and item [items] into `folded` [rows]."""
    for at in range(len(row)):
        folded[row[at]] = mix(mix(folded[row[at]], joint[at]), item[at])
