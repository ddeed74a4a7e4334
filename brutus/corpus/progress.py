"""The progress line. It follows the receipts, which count a retried unit once."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TextIO

from tqdm import tqdm

from brutus.corpus.ledger import Ledger
from brutus.corpus.state import Head, Receipt, total
from brutus.storage import StorageError

_SECONDS_ON_TERMINAL, _SECONDS_IN_LOG = 2.0, 10.0  # between looks at the receipts
_FORMAT = "{percentage:.0f}% done, {desc}, {remaining} left"


class Progress:
    """The receipts of a plan so far."""

    def __init__(self, ledger: Ledger, head: Head, weights: Sequence[int]) -> None:
        self._ledger, self._head, self._lock = ledger, head, threading.Lock()
        self._weights = [weight + 1 for weight in weights]  # so that an empty file counts too
        self.receipts: dict[int, Receipt] = ledger.receipts(head, range(len(weights)))
        self.counts = total([])  # of the units that were finished after we came
        self._started, self._initial = time.monotonic(), self._weight_done()

    def left(self) -> list[int]:
        return [unit for unit in range(len(self._weights)) if unit not in self.receipts]

    @contextmanager
    def shown(self, log: TextIO | None) -> Iterator[None]:
        """While the block waits for the cluster, redraw a line on a terminal, or add to a log."""
        stopped = threading.Event()

        def watch(log: TextIO) -> None:
            shown, is_terminal = None, log.isatty()
            while True:
                is_last = stopped.is_set()
                if is_terminal:
                    print("\r\x1b[K" + ("" if is_last else self._line()), end="", file=log)
                elif shown != len(self.receipts):
                    shown = len(self.receipts)
                    print(self._line(), file=log)
                log.flush()
                if is_last:
                    return
                if not stopped.wait(_SECONDS_ON_TERMINAL if is_terminal else _SECONDS_IN_LOG):
                    before = time.monotonic()
                    with suppress(StorageError):  # the tasks will meet it too, and report it
                        self._look()
                    stopped.wait(20 * (time.monotonic() - before))  # a big folder lists slowly

        watcher = threading.Thread(target=watch, args=[log], daemon=True)
        if log:
            watcher.start()
        try:
            yield
            self._look()
        finally:
            stopped.set()
        if log:
            watcher.join()

    def _look(self) -> None:
        with self._lock:
            new = self._ledger.receipts(self._head, self.left())
            counts = (counts for receipt in new.values() for counts in receipt.counts.values())
            self.receipts, self.counts = self.receipts | new, total([self.counts, *counts])

    def _weight_done(self) -> int:
        return sum(self._weights[unit] for unit in self.receipts)

    def _line(self) -> str:
        seconds = max(time.monotonic() - self._started, 1e-3)
        counts = (
            f"{len(self.receipts):,}/{len(self._weights):,} units, "
            f"{self.counts.documents:,} documents, {self.counts.words / seconds:,.0f} words/s"
        )
        done, whole = self._weight_done(), sum(self._weights)
        return tqdm.format_meter(
            done, whole, seconds, prefix=counts, bar_format=_FORMAT, initial=self._initial
        )
