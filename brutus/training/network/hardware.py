"""What a network trains on: a GPU, or a processor's cores, with bf16 where it has that."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any

import torch
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# Without the processor's own bf16 instructions, autocast is slower than fp32.
USES_BF16 = (
    torch.cuda.is_bf16_supported()
    if DEVICE.type == "cuda"
    else bool(torch.cpu.get_capabilities().get("avx512_bf16"))
)
# The processes that keep a GPU busy. On a processor, the network needs all the cores.
FEEDERS = min(4, (os.cpu_count() or 1) - 1) if DEVICE.type == "cuda" else 0
_BATCHES_AHEAD = 48  # of each feeder, to last while it shuffles the next epoch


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


def prepared_ahead[Item, Prepared](
    prepare: Callable[[Item], Prepared], items: Callable[[], Iterable[Item]]
) -> Iterable[Prepared]:
    """`map(prepare, items())`. Each feeder lists all the items, and prepares its share of them."""
    if not FEEDERS:
        return map(prepare, items())

    class Shares(IterableDataset):
        def __iter__(self) -> Iterator[Prepared]:
            return map(prepare, islice(items(), get_worker_info().id, None, FEEDERS))

    loader: Iterable[Prepared] = DataLoader(
        Shares(),
        batch_size=None,
        collate_fn=lambda arrays: arrays,  # tensors would need shared memory, which may be scarce
        num_workers=FEEDERS,
        prefetch_factor=_BATCHES_AHEAD,
        multiprocessing_context="fork",
    )
    return loader
