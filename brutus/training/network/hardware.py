"""What a network trains on: a GPU, or a processor's cores, with bf16 where it has that."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import torch

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# Without the processor's own bf16 instructions, autocast is slower than fp32.
USES_BF16 = (
    torch.cuda.is_bf16_supported()
    if DEVICE.type == "cuda"
    else bool(torch.cpu.get_capabilities().get("avx512_bf16"))
)


def autocast() -> torch.autocast:
    # Threads would share its cache, and a pass uses each weight only once.
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=USES_BF16, cache_enabled=False)


@contextmanager
def side_by_side(batches: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """A `map` that shares the cores among so many batches at once.

    That is faster than giving all of them to each batch, whose small operators use only one.
    """
    cores = torch.get_num_threads()
    if DEVICE.type != "cpu" or not 1 < batches <= cores:
        yield map
        return
    pool = ThreadPoolExecutor(
        batches, initializer=torch.set_num_threads, initargs=(cores // batches,)
    )
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)
