"""On an executor: label a task's units, stage their rows, and claim each with a receipt."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import BinaryIO

import pyarrow as pa

from brutus.core.documents import Entry
from brutus.core.settings.reading import ReadSettings
from brutus.corpus.counting import Tally
from brutus.corpus.ledger import Ledger
from brutus.corpus.models import label_by_spec
from brutus.corpus.parts import encode_reject, stage_records, stage_rejects
from brutus.corpus.sources import CHANGED, read_source
from brutus.corpus.state import Head, Receipt, Shard, Spec, Unit


class _Cursor:
    """One pass through a source, from which a task's units take their shards in turn."""

    def __init__(self, first: Shard, stop: int | None, reading: ReadSettings) -> None:
        self.changed = False
        self._entries = read_source(first.source, reading, slice(first.start, stop), first.bookmark)
        self._ahead: list[Entry] = []

    def take(self, shard: Shard) -> Iterator[Entry]:
        ahead, self._ahead = self._ahead, []
        retried = set(shard.retried)
        try:
            for entry in chain(ahead, self._entries):
                if shard.stop is not None and entry.index >= shard.stop:
                    self._ahead = [entry]
                    return
                if entry.index >= shard.start and (not retried or entry.index in retried):
                    yield entry
        except CHANGED:
            self.changed = True


def attempt_task(ledger: Ledger, head: Head, spec: Spec, task: Sequence[tuple[int, int]]) -> None:
    """`task` holds each unit's number and its offset in the plan."""
    cursors: dict[str, _Cursor] = {}
    for number, offset in task:
        if ledger.has_moved(head):
            return  # another driver has committed this plan
        if not ledger.is_claimed(head, number):
            unit = ledger.unit(head, offset)
            if not cursors:
                stops = {shard.source.uri: shard.stop for shard in ledger.unit(head, task[-1][1])}
                cursors = {
                    s.source.uri: _Cursor(s, stops[s.source.uri], spec.reading) for s in unit
                }
            ledger.claim(head, number, _attempt_unit(ledger, head, spec, number, unit, cursors))


def _attempt_unit(
    ledger: Ledger, head: Head, spec: Spec, number: int, unit: Unit, cursors: dict[str, _Cursor]
) -> Receipt:
    tally, models = Tally(), set()
    entries = chain.from_iterable(cursors[shard.source.uri].take(shard) for shard in unit)

    def records(rejects: BinaryIO) -> Iterator[pa.RecordBatch]:
        for model, labelled in label_by_spec(ledger, spec, tally.count_entries(entries)):
            if model:
                models.add(model)
            for reject in labelled.rejects:
                rejects.write(encode_reject(reject))
                tally.count_reject(reject)
            tally.count_records(labelled.records)
            yield labelled.records

    with tempfile.TemporaryFile() as rejects:
        part = stage_records(ledger, head, number, spec.format, records(rejects))
        parts = [part] if part.sources else []
        if sources := tally.sources_with("rejects"):
            rejects.seek(0)
            parts.append(stage_rejects(ledger, head, number, rejects, sources))
    counts = {uri: tally.of(uri) for uri, cursor in cursors.items() if not cursor.changed}
    runtime = sys.modules.get("onnxruntime")  # a model with no parser never imports it
    runtimes = {runtime.__version__} if runtime else set()
    return Receipt(counts, parts, models, {uri: tally.digest(uri) for uri in counts}, runtimes)
