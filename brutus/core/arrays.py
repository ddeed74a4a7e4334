"""Array types, and the decorator that every Numba kernel uses."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]
Hashes = NDArray[np.uint64]
Flags = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the machine code on disk.

    Numba keeps it beside the source or, where that is read-only, in the user's cache folder.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # neither is writable, so each process compiles for itself
        compiled.enable_caching()
    return cast(Function, compiled)


def offsets_of(lengths: Iterable[int]) -> Ints:
    """Where each run starts when runs of these lengths are laid end to end, then the total."""
    return np.cumsum([0, *lengths], dtype=np.int32)
