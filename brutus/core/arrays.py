"""Array types, and the decorator that every Numba kernel uses."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]
Hashes = NDArray[np.uint64]
Flags = NDArray[np.bool_]


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on its first call, and keep the machine code on disk.

    Numba keeps it beside the source or, where that is read-only, in the user's cache folder.
    """
    import numba  # slow, and some commands need only the types

    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # neither is writable, so each process compiles for itself
        compiled.enable_caching()
    return cast(Function, compiled)


def offsets_of(lengths: Iterable[int]) -> Ints:
    """Where each run starts when runs of these lengths are laid end to end, then the total."""
    counts = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int32)
    return np.concatenate([[0], counts.cumsum()], dtype=np.int32)


def owners_of(offsets: Ints) -> Ints:
    """The run that each item belongs to, from the runs' `offsets_of`."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def offsets_by_owner(owner: Ints, runs: int) -> Ints:
    """The inverse of `owners_of`. The owners are ascending."""
    return np.searchsorted(owner, np.arange(runs + 1)).astype(np.int32)


def concatenate_indexes(parts: Sequence[Ints], sizes: Iterable[int]) -> Ints:
    """Indexes into arrays of these sizes, as indexes into their concatenation. -1 stays."""
    pairs = zip(parts, offsets_of(sizes), strict=False)
    return np.concatenate([np.where(part < 0, part, part + shift) for part, shift in pairs])


def ranges(start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """The `offsets_of` the ranges from each start to its end, and their numbers end to end."""
    offsets = offsets_of(end - start)
    shift = np.repeat(start - offsets[:-1], end - start)
    return offsets, np.arange(offsets[-1], dtype=np.int32) + shift
