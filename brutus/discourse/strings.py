"""A column of strings as codes, so that a test of a word runs once per distinct word."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

from brutus.core.arrays import Flags, Ints


@dataclass(frozen=True)
class Strings:
    """Row `n` is `values[codes[n]]`. The values are distinct, and a null is ""."""

    codes: Ints
    values: list[str]

    @classmethod
    def from_arrow(cls, array: pa.Array) -> "Strings":
        encoded = array.fill_null("").dictionary_encode()
        return cls(encoded.indices.to_numpy(), encoded.dictionary.to_pylist())

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    @cached_property
    def code_of(self) -> dict[str, int]:
        return dict(zip(self.values, range(len(self.values)), strict=True))

    def tolist(self) -> list[str]:
        return np.array(self.values, object)[self.codes].tolist()

    def equals(self, value: str) -> Flags:
        return self.codes == self.code_of.get(value, -1)

    def isin(self, wanted: Collection[str]) -> Flags:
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
