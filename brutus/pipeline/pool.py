"""Entries in, records out, on every core."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice

import pyarrow as pa

from brutus.core.documents import Entry
from brutus.core.errors import BrutusError
from brutus.pipeline.batches import batches_of_entries
from brutus.pipeline.labelled import Labelled
from brutus.pipeline.stream import cached_model, label_batch

_BATCHES_WORTH_A_POOL = 8  # a worker takes a second or two to start
_BATCHES_PER_WORKER = 3
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def label_in_pool(
    entries: Iterable[Entry],
    model: str | None,
    presplit: bool = False,
    *,
    keep_parses: bool = False,
    workers: int | None = None,
) -> Iterator[Labelled]:
    """As `label_entries`, with a model's name or URI. Small input stays in this process."""
    workers = workers or usable_cores()
    loaded = cached_model(model) if model else None
    batches = batches_of_entries(entries)
    first = list(islice(batches, _BATCHES_WORTH_A_POOL)) if workers > 1 else []
    if len(first) < _BATCHES_WORTH_A_POOL:
        for batch in chain(first, batches):
            yield label_batch(batch, loaded, presplit, keep_parses)
        return
    for limit in _THREAD_LIMITS:
        os.environ.setdefault(limit, "1")
    folder = str(loaded.folder) if loaded else None  # a remote model is fetched only once
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    running: deque[Future[Labelled]] = deque()
    try:
        for batch in chain(first, batches):
            running.append(pool.submit(_work, batch, folder, presplit, keep_parses))
            if len(running) >= _BATCHES_PER_WORKER * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool as error:
        raise BrutusError("a worker process died, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _work(batch: Sequence[Entry], model: str | None, presplit: bool, keep_parses: bool) -> Labelled:
    return label_batch(batch, cached_model(model) if model else None, presplit, keep_parses)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    pa.set_cpu_count(1)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
