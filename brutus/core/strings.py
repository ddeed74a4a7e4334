"""A column of strings as codes, so that work on a word is done once per distinct word."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

from brutus.core.arrays import Flags, Ints, offsets_of, ranges


@dataclass(frozen=True)
class Strings:
    """Row `n` is `values[codes[n]]`. The values are distinct, and a null is ""."""

    codes: Ints
    values: Sequence[str]

    @classmethod
    def of(cls, strings: Iterable[str]) -> Strings:
        listed = list(strings)
        values = list(dict.fromkeys(listed))
        code_of = dict(zip(values, range(len(values)), strict=True))
        return cls(np.fromiter(map(code_of.__getitem__, listed), np.int32, len(listed)), values)

    @classmethod
    def from_arrow(cls, array: pa.Array) -> Strings:
        encoded = array.fill_null("").dictionary_encode()
        return cls(encoded.indices.to_numpy(), encoded.dictionary.to_pylist())

    @classmethod
    def concatenate(cls, columns: Sequence[Strings]) -> Strings:
        first = offsets_of(len(column.values) for column in columns)
        codes = [column.codes + shift for column, shift in zip(columns, first, strict=False)]
        return cls.of(chain.from_iterable(c.values for c in columns)).at(np.concatenate(codes))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    @cached_property
    def code_of(self) -> dict[str, int]:
        return dict(zip(self.values, range(len(self.values)), strict=True))

    def take(self, rows: NDArray[Any] | slice) -> Strings:
        """These rows, with only the values that they use."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        values = [self.values[code] for code in np.flatnonzero(used).tolist()]
        return Strings(used.cumsum(dtype=np.int32)[codes] - 1, values)

    def replace(self, rows: NDArray[Any], others: Strings) -> Strings:
        """A copy that has `others` in these rows."""
        order = np.arange(len(self))
        order[rows] = len(self) + np.arange(len(others))
        return Strings.concatenate([self, others]).at(order)

    def at(self, rows: NDArray[Any]) -> Strings:
        """These rows, with the codes unchanged."""
        return Strings(self.codes[rows], self.values)

    def tolist(self) -> list[str]:
        return np.array(self.values, object)[self.codes].tolist()

    def to_arrow(self, null: Flags | None = None) -> pa.Array:
        return pa.array(self.values, pa.string()).take(pa.array(self.codes, mask=null))

    def equals(self, value: str) -> Flags:
        return self.codes == self.code_of.get(value, -1)

    def isin(self, wanted: Collection[str]) -> Flags:
        if len(self.values) < len(wanted):
            return self.map(wanted.__contains__, np.bool_)
        found = np.zeros(len(self.values), np.bool_)
        found[[self.code_of[value] for value in self.code_of.keys() & wanted]] = True
        return found[self.codes]

    def lookup(self, table: Mapping[str, int], default: int = 0) -> Ints:
        found = np.full(len(self.values), default, np.int32)
        for value in self.code_of.keys() & table.keys():
            found[self.code_of[value]] = table[value]
        return found[self.codes]

    def map(self, function: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        return np.fromiter(map(function, self.values), dtype, len(self.values))[self.codes]


def expand(lists: Sequence[Sequence[str]], codes: NDArray[Any]) -> tuple[Ints, Strings]:
    """Each code's list, end to end, and the `offsets_of` those."""
    own = offsets_of(map(len, lists))
    offsets, rows = ranges(own[codes], own[codes + 1])
    return offsets, Strings.of(chain.from_iterable(lists)).at(rows)


def distinct_pairs(first: Strings, second: Strings) -> tuple[Ints, list[str], list[str]]:
    """Each row's code among the distinct pairs of two columns, and the two halves of those."""
    width = max(len(second.values), 1)
    keys, codes = np.unique(
        first.codes.astype(np.int64) * width + second.codes, return_inverse=True
    )
    firsts, seconds = Strings(keys // width, first.values), Strings(keys % width, second.values)
    return codes.astype(np.int32), firsts.tolist(), seconds.tolist()
