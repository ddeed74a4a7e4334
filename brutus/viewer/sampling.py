"""The sentences that a page holds: all of them or, past a limit, a sample with the full counts."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brutus.viewer.events import TIMELINE_KEYS, TRIPLE_KEYS, Events

_MOST_ROWS_OF_COUNTS = 200_000  # in each table of counts, to keep the page small
_SHARE_OF_EXAMPLES = 0.2  # of the sample, at most
_SHARE_OF_SPARES = 0.4  # how far past its limit the sample grows before it is thinned
_BATCH_ROWS = 2048
_DAY, _MONTH, _YEAR = len("2024-03-04"), len("2024-03"), len("2024")
_PAIR = ["agent", "patient"]
_TRIPLE = [*_PAIR, "roleset", "factuality"]


class Counts:
    """Events by `TIMELINE_KEYS` and by `TRIPLE_KEYS`, by day for as long as that is few rows."""

    def __init__(self) -> None:
        self.date_length = _DAY
        self._timeline: list[pa.Table] = []
        self._triples: list[pa.Table] = []
        self._unmerged = 0

    def add(self, keys: pa.Table, triples: pa.Table) -> None:
        self._timeline.append(_once_each(keys))
        self._triples.append(_once_each(triples.select(TRIPLE_KEYS)))
        self._unmerged += len(keys)
        if self._unmerged > _MOST_ROWS_OF_COUNTS + len(self._triples[0]):
            self._merge()

    def commonest_triples(self, count: int) -> pa.Table:
        return _ranked(pa.concat_tables(self._triples), _TRIPLE)[:count]

    def tables(self) -> tuple[pa.Table, pa.Table]:
        """The timeline, and as many of the commonest triples as a page has room for."""
        self._merge()
        (timeline,), (triples,) = self._timeline, self._triples
        if len(triples) > _MOST_ROWS_OF_COUNTS:
            # A pair of names stays or goes as a whole, so that each count that is shown is exact.
            ranked = _ranked(triples, _PAIR)
            fits = np.cumsum(ranked["rows"].to_numpy()) <= _MOST_ROWS_OF_COUNTS
            triples = triples.join(ranked.filter(fits), _PAIR, join_type="left semi")
        return timeline, triples.sort_by([(name, "ascending") for name in TRIPLE_KEYS])

    def _merge(self) -> None:
        self._timeline = [_summed(self._timeline, TIMELINE_KEYS, self.date_length)]
        while len(self._timeline[0]) > _MOST_ROWS_OF_COUNTS and self.date_length > _YEAR:
            self.date_length = _MONTH if self.date_length == _DAY else _YEAR
            self._timeline = [_summed(self._timeline, TIMELINE_KEYS, self.date_length)]
        self._triples = [_summed(self._triples, TRIPLE_KEYS, self.date_length)]
        self._unmerged = 0


class Sampler:
    """Keeps `limit` sentences in their order, and the `counts` of all if there are more.

    Each of the commonest triples keeps one sentence, so that a click on it leads somewhere. The
    others are a seeded random sample: each sentence draws a number, and the lowest are kept.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.sentences = 0
        self.counts = Counts()
        self._uncounted: list[pa.RecordBatch] = []
        self._kept: list[pa.RecordBatch] = []
        self._examples: list[pa.Table] = []  # the triples of the kept sentences
        self._highest_draw = 1.0
        self._random = np.random.default_rng(0)

    def add(self, records: pa.RecordBatch) -> None:
        position = np.arange(self.sentences, self.sentences + len(records))
        records = records.append_column("position", position)
        self._uncounted.append(records.append_column("draw", self._random.random(len(records))))
        self.sentences += len(records)
        while self.sentences > self.limit and self._uncounted:
            self._count(self._uncounted.pop(0))
        if sum(map(len, self._kept)) > self.limit * (1 + _SHARE_OF_SPARES):
            self._thin()

    def take_sample(self) -> Iterator[pa.RecordBatch]:
        """Each batch is let go of as it is taken."""
        if self._kept:
            self._thin()
        sample, self._kept, self._uncounted = self._kept + self._uncounted, [], []
        return _regrouped(sample)

    def _count(self, records: pa.RecordBatch) -> None:
        events = Events(records)
        triples = events.triples()
        self.counts.add(events.keys, triples)
        with_triple = triples["sentence"].to_numpy()
        position = records["position"].take(with_triple)
        self._examples.append(triples.select(_TRIPLE).append_column("position", position))
        may_stay = records["draw"].to_numpy() <= self._highest_draw
        may_stay[with_triple] = True
        self._kept.append(records.filter(may_stay))

    def _thin(self) -> None:
        pool = pa.Table.from_batches(self._kept).select(["position", "draw"])
        examples = pa.concat_tables(self._examples)
        commonest = self.counts.commonest_triples(int(self.limit * _SHARE_OF_EXAMPLES))
        theirs = examples.join(commonest, _TRIPLE, join_type="left semi")
        chosen = theirs.group_by(_TRIPLE).aggregate([("position", "min")])["position_min"]
        is_example = np.asarray(pc.is_in(pool["position"], chosen))
        draws = np.where(is_example, -1, pool["draw"].to_numpy())
        keep = np.zeros(len(pool), bool)
        keep[np.argsort(draws)[: self.limit]] = True
        self._highest_draw = min(self._highest_draw, draws[keep].max())

        positions = pool["position"].filter(keep)
        self._examples = [examples.filter(pc.is_in(examples["position"], positions))]
        masks = np.split(keep, np.cumsum([len(batch) for batch in self._kept])[:-1])
        for at, mask in enumerate(masks):  # in place, so that the sample is never held twice
            self._kept[at] = self._kept[at].filter(mask)
        self._kept = list(_regrouped(self._kept))


def _regrouped(batches: list[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Small batches joined into fewer. The list is emptied."""
    while batches:
        group = [batches.pop(0)]
        while batches and sum(map(len, group)) < _BATCH_ROWS:
            group.append(batches.pop(0))
        yield pa.concat_batches(group)


def _once_each(table: pa.Table) -> pa.Table:
    return table.append_column("count", pa.array(np.ones(len(table), np.int64)))


def _summed(tables: list[pa.Table], keys: list[str], date_length: int) -> pa.Table:
    table = pa.concat_tables(tables)
    day = pc.utf8_slice_codeunits(table["day"], 0, date_length)
    table = table.set_column(table.column_names.index("day"), "day", day)
    sums = table.group_by(keys, use_threads=False).aggregate([("count", "sum")])
    return sums.select([*keys, "count_sum"]).rename_columns([*keys, "count"])


def _ranked(triples: pa.Table, keys: list[str]) -> pa.Table:
    """Each value of `keys`, commonest first, with the number of `rows` that count it."""
    sums = triples.group_by(keys).aggregate([("count", "sum"), ("count", "count")])
    order = [("count_sum", "descending"), *((name, "ascending") for name in keys)]
    return sums.sort_by(order).rename_columns({"count_count": "rows"})
