"""On an executor: label a task's units, stage their rows, and claim each with a receipt."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from brutus.core.documents import Entry, NoParse
from brutus.core.settings.reading import ReadSettings
from brutus.corpus.ledger import Ledger
from brutus.corpus.models import label_by_recipe
from brutus.corpus.parts import encode_reject, stage_records, stage_rejects
from brutus.corpus.sources import CHANGED, read_source
from brutus.corpus.state import Counts, Head, Part, Receipt, Recipe, Source, Unit


class _Cursor:
    """One pass through a source, which a task's units take in turn."""

    def __init__(self, source: Source, reading: ReadSettings, share: slice) -> None:
        self.changed = False
        self._entries = read_source(source, reading, share)
        self._ahead: list[Entry] = []

    def take(self, start: int, stop: int | None) -> Iterator[Entry]:
        ahead, self._ahead = self._ahead, []
        try:
            for entry in chain(ahead, self._entries):
                if stop is not None and entry.index >= stop:
                    self._ahead = [entry]
                    return
                if entry.index >= start:
                    yield entry
        except CHANGED:
            self.changed = True


class _Tally:
    """Counts by input. Rows and rejects are counted as they are written."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)

    def read(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            self._counts[entry.source][
                "no_parses" if isinstance(entry, NoParse) else "documents"
            ] += 1
            yield entry

    def reject(self, source: str) -> None:
        self._counts[source].update(documents=-1, rejects=1)

    def store(self, records: pa.RecordBatch) -> None:
        lengths = pc.list_value_length(records["tokens"]).to_pylist()
        for source, words in zip(records["source"].to_pylist(), lengths, strict=True):
            counts = self._counts[source]
            counts["sentences"] += 1
            counts["words"] += words

    def of(self, source: str) -> Counts:
        return Counts(**self._counts[source])

    def sources_with(self, kind: str) -> list[str]:
        return [source for source, counts in self._counts.items() if counts[kind]]


def attempt_task(
    ledger: Ledger, head: Head, recipe: Recipe, task: Sequence[tuple[int, int]]
) -> None:
    """`task` holds each unit's number and its offset in the plan."""
    cursors: dict[str, _Cursor] = {}
    for number, offset in task:
        if ledger.has_moved(head):
            return  # another driver has committed this plan
        if not ledger.is_claimed(head, number):
            unit = ledger.unit(head, offset)
            if not cursors:
                stop = ledger.unit(head, task[-1][1])[0].stop
                for source, _, start, _ in unit:
                    cursors[source.uri] = _Cursor(source, recipe.reading, slice(start, stop))
            ledger.claim(head, number, _attempt_unit(ledger, head, recipe, number, unit, cursors))


def _attempt_unit(
    ledger: Ledger, head: Head, recipe: Recipe, number: int, unit: Unit, cursors: dict[str, _Cursor]
) -> Receipt:
    tally, models = _Tally(), set()
    entries = chain.from_iterable(cursors[p.source.uri].take(p.start, p.stop) for p in unit)

    def records(rejects: BinaryIO) -> Iterator[pa.RecordBatch]:
        for model, labelled in label_by_recipe(ledger, recipe, tally.read(entries)):
            if model:
                models.add(model)
            for reject in labelled.rejects:
                rejects.write(encode_reject(reject))
                tally.reject(reject.source)
            tally.store(labelled.records)
            yield labelled.records

    with tempfile.TemporaryFile() as rejects:
        name = stage_records(ledger, head, number, recipe.format, records(rejects))
        parts = [Part(name, sources)] if (sources := tally.sources_with("sentences")) else []
        if sources := tally.sources_with("rejects"):
            rejects.seek(0)
            parts.append(Part(stage_rejects(ledger, head, number, rejects), sources))
    counts = {uri: tally.of(uri) for uri, cursor in cursors.items() if not cursor.changed}
    return Receipt(counts, parts, models)
