"""Entries in, records out, on every core.

Each worker process has a pipe and a thread of its own, so that it can be killed at any moment.
`ProcessPoolExecutor` finishes its tasks at exit, and `multiprocessing.Pool` hangs if a worker dies.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from queue import SimpleQueue

import pyarrow as pa

from brutus.core.documents import Entry
from brutus.core.errors import BrutusError
from brutus.model.folder import load_model
from brutus.pipeline.batches import batches_of_entries
from brutus.pipeline.labelled import Labelled
from brutus.pipeline.options import DEFAULTS, Options
from brutus.pipeline.stream import label_batch

_BATCHES_WORTH_A_POOL = 4  # a worker takes a second or two to start
_BATCHES_PER_WORKER = 3
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_DIED = (
    "a worker process died, perhaps for lack of memory, or because the script that starts it "
    'lacks `if __name__ == "__main__":`'
)

Batch = Sequence[Entry]
Label = Callable[[Batch], Labelled]
Tasks = SimpleQueue[tuple[Batch, Future[Labelled]] | None]


def label_in_pool(
    entries: Iterable[Entry],
    model: str | None,
    options: Options = DEFAULTS,
    *,
    workers: int | None = None,
) -> Iterator[Labelled]:
    """As `label_entries`, with a model's name or URI. Small input stays in this process."""
    loaded = load_model(model) if model else None
    batches = batches_of_entries(entries)
    first = list(islice(batches, 0 if workers == 1 else _BATCHES_WORTH_A_POOL))
    workers = (workers or usable_cores()) if len(first) == _BATCHES_WORTH_A_POOL else 1
    if workers == 1:
        for batch in chain(first, batches):
            yield label_batch(batch, loaded, options)
        return
    folder = str(loaded.folder) if loaded else None  # a remote model is fetched only once
    running: deque[Future[Labelled]] = deque()
    with _pool(partial(_label, folder, options), workers) as tasks:
        for batch in chain(first, batches):
            running.append(Future())
            tasks.put((batch, running[-1]))
            if len(running) >= _BATCHES_PER_WORKER * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def usable_cores() -> int:
    """The cores that this process may use, within its affinity and its container's CPU quota."""
    import joblib  # slow to import

    return int(joblib.cpu_count())


def _label(model: str | None, options: Options, batch: Batch) -> Labelled:
    return label_batch(batch, load_model(model) if model else None, options)


@contextmanager
def _pool(label: Label, workers: int) -> Iterator[Tasks]:
    """A queue that the workers take tasks from. They are killed when the block ends."""
    for limit in _THREAD_LIMITS:
        os.environ.setdefault(limit, "1")
    spawn, tasks, processes = multiprocessing.get_context("spawn"), Tasks(), []
    try:
        for _ in range(workers):
            ours, theirs = spawn.Pipe()
            process = spawn.Process(target=_work, args=(label, theirs), daemon=True)
            with theirs, _interrupts_blocked():
                process.start()
                processes.append(process)
                threading.Thread(target=_dispatch, args=(tasks, ours), daemon=True).start()
        yield tasks
    finally:
        for process in processes:
            process.kill()
            tasks.put(None)
        with suppress(KeyboardInterrupt):  # a second Ctrl-C asks for what is already under way
            for process in processes:
                process.join()


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """A child inherits the mask, so Ctrl-C cannot make it print a traceback while it starts."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    resource_tracker.ensure_running()  # the first spawn would start it, which clears the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _dispatch(tasks: Tasks, worker: Connection) -> None:
    """In the parent: pass tasks to one worker, and settle each one's future."""
    with worker:
        for batch, future in iter(tasks.get, None):
            try:
                worker.send(batch)
                outcome = worker.recv()
            except EOFError, OSError:
                outcome = BrutusError(_DIED)
            except Exception as error:  # such as an entry that cannot be pickled
                outcome = error
            (future.set_exception if isinstance(outcome, Exception) else future.set_result)(outcome)


def _work(label: Label, parent: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    pa.set_cpu_count(1)
    with suppress(EOFError, OSError):  # the parent was killed
        while True:
            batch = parent.recv()
            try:
                parent.send(label(batch))
            except Exception as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                parent.send(error)
