"""The sentences that a page holds: all of them or, past a limit, a sample with the full counts."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brutus.viewer.events import TIMELINE_KEYS, TRIPLE_KEYS, Events

_MOST_ROWS_OF_COUNTS = 200_000  # in each table of counts, to keep the page small
_SHARE_OF_EXAMPLES = 0.2  # of the sample, at most
_DAY, _MONTH, _YEAR = len("2024-03-04"), len("2024-03"), len("2024")
_PAIR = ["agent", "patient"]
_TRIPLE = [*_PAIR, "roleset", "factuality"]


class Sampler:
    """Keeps `limit` sentences in their order, in memory that does not grow with the rest.

    Each of the commonest triples keeps one sentence, so that a click on it always leads somewhere.
    The others are a seeded random sample.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.sentences = 0
        self.date_length = _DAY  # counts go by day while that is few enough rows
        self._timeline: list[pa.Table] = []
        self._triples: list[pa.Table] = []
        self._examples: list[pa.Table] = []  # the triples of the kept sentences
        self._kept: list[pa.RecordBatch] = []
        self._uncounted: list[pa.RecordBatch] = []
        self._counted = 0
        self._random = np.random.default_rng(0)

    def add(self, records: pa.RecordBatch) -> None:
        position = np.arange(self.sentences, self.sentences + len(records))
        draw = self._random.random(len(records))
        self._uncounted.append(
            records.append_column("position", position).append_column("draw", draw)
        )
        self.sentences += len(records)
        if self.sentences > self.limit and self.sentences - self._counted > self.limit // 2:
            self._thin()

    def sample(self) -> list[pa.RecordBatch]:
        if self.sentences > self.limit and self._uncounted:
            self._thin()
        return self._kept + self._uncounted

    def counts(self) -> tuple[pa.Table, pa.Table]:
        """Over all sentences, after `sample`: events by `TIMELINE_KEYS` and by `TRIPLE_KEYS`."""
        (timeline,), (triples,) = self._timeline, self._triples
        if len(triples) > _MOST_ROWS_OF_COUNTS:
            # A pair of names stays or goes as a whole, so that each count that is shown is exact.
            ranked = _ranked(triples, _PAIR)
            fits = np.cumsum(ranked["rows"].to_numpy()) <= _MOST_ROWS_OF_COUNTS
            triples = triples.join(ranked.filter(fits), _PAIR, join_type="left semi")
        return timeline, triples.sort_by([(name, "ascending") for name in TRIPLE_KEYS])

    def _thin(self) -> None:
        for records in self._uncounted:
            self._count(records)
        self._kept += self._uncounted
        self._uncounted, self._counted = [], self.sentences
        self._merge_counts()

        pool = pa.Table.from_batches(self._kept).select(["position", "draw"])
        examples = pa.concat_tables(self._examples)
        commonest = _ranked(self._triples[0], _TRIPLE)[: int(self.limit * _SHARE_OF_EXAMPLES)]
        theirs = examples.join(commonest, _TRIPLE, join_type="left semi")
        chosen = theirs.group_by(_TRIPLE).aggregate([("position", "min")])["position_min"]
        is_example = np.asarray(pc.is_in(pool["position"], chosen))
        order = np.argsort(np.where(is_example, -1, pool["draw"].to_numpy()))
        keep = np.zeros(len(pool), bool)
        keep[order[: self.limit]] = True

        positions = pool["position"].filter(keep)
        self._examples = [examples.filter(pc.is_in(examples["position"], positions))]
        masks = np.split(keep, np.cumsum([len(batch) for batch in self._kept])[:-1])
        self._kept = [pa.concat_batches(map(pa.RecordBatch.filter, self._kept, masks))]

    def _count(self, records: pa.RecordBatch) -> None:
        events = Events(records)
        triples = events.triples()
        position = records["position"].take(triples["sentence"].combine_chunks())
        self._examples.append(triples.select(_TRIPLE).append_column("position", position))
        self._timeline.append(_once_each(events.keys))
        self._triples.append(_once_each(triples.select(TRIPLE_KEYS)))

    def _merge_counts(self) -> None:
        self._timeline = [_summed(self._timeline, TIMELINE_KEYS, self.date_length)]
        while len(self._timeline[0]) > _MOST_ROWS_OF_COUNTS and self.date_length > _YEAR:
            self.date_length = _MONTH if self.date_length == _DAY else _YEAR
            self._timeline = [_summed(self._timeline, TIMELINE_KEYS, self.date_length)]
        self._triples = [_summed(self._triples, TRIPLE_KEYS, self.date_length)]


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
