"""A progress line, from the receipts, which count a retried unit once."""

import math
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from brutus.corpus.ledger import Ledger
from brutus.corpus.state import Head, Receipt, total
from brutus.corpus.summary import count, duration
from brutus.storage import StorageError

Show = Callable[[str], None]

_SECONDS_BETWEEN_LOOKS = 2.0
_SECONDS_BETWEEN_LOG_LINES = 10.0


class Progress:
    """The receipts of a plan so far."""

    def __init__(self, ledger: Ledger, head: Head, weights: Sequence[int]) -> None:
        self._ledger, self._head, self._weights = ledger, head, weights
        self.receipts: dict[int, Receipt] = ledger.receipts(head, range(len(weights)))
        self._inherited_weight = sum(weights[unit] for unit in self.receipts)
        self.counts = total([])  # of the units that were not done when we came
        self._started = time.monotonic()

    def left(self) -> list[int]:
        return [unit for unit in range(len(self._weights)) if unit not in self.receipts]

    def look(self) -> None:
        new = self._ledger.receipts(self._head, self.left())
        self.receipts |= new
        self.counts = total([self.counts, *(c for r in new.values() for c in r.counts.values())])

    def line(self) -> str:
        seconds = time.monotonic() - self._started
        done, whole = sum(self._weights[unit] for unit in self.receipts), sum(self._weights)
        percent = 100 * done // (whole + 1) if self.left() else 100
        line = f"{percent}% done, {len(self.receipts):,}/{len(self._weights):,} units"
        if (ours := done - self._inherited_weight) > 0:
            line += f", {count(self.counts.documents, 'document')}"
            line += f", {self.counts.words / seconds:,.0f} words/s"
            line += f", {duration((whole - done) * seconds / ours)} left"
        return line

    @contextmanager
    def shown(self, show: Show | None) -> Iterator[None]:
        """Keep `show` up to date while the block waits for the cluster."""
        stopped = threading.Event()

        def watch() -> None:
            pause = 0.0
            while show and not stopped.wait(pause):
                before = time.monotonic()
                with suppress(StorageError):  # the tasks will meet it too, and report it
                    self.look()
                show(self.line())
                pause = max(_SECONDS_BETWEEN_LOOKS, 20 * (time.monotonic() - before))

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            stopped.set()
        watcher.join()
        self.look()
        if show:
            show(self.line())


@contextmanager
def progress_line() -> Iterator[Show]:
    """Redrawn in place on a terminal. In a log, a new line now and then, and only with news."""
    last_line, last_time = "", -math.inf

    def show(line: str) -> None:
        nonlocal last_line, last_time
        done, last_done = line.partition(" units")[0], last_line.partition(" units")[0]
        is_due = time.monotonic() - last_time > _SECONDS_BETWEEN_LOG_LINES
        if sys.stderr.isatty():
            print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
        elif done != last_done and (is_due or line.startswith("100%")):
            print(line, file=sys.stderr, flush=True)
        else:
            return
        last_line, last_time = line, time.monotonic()

    try:
        yield show
    finally:
        if last_line and sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr)
