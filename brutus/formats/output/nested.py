"""Arrow's nested lists, taken apart and put together a column at a time."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from brutus.core.arrays import offsets_by_owner

Indexes = NDArray[np.int64]


def lengths(lists: pa.Array) -> Indexes:
    return np.asarray(pc.list_value_length(lists).fill_null(0), np.int64)


def starts(lists: pa.Array) -> Indexes:
    """Where each list begins among the items of all."""
    counts = lengths(lists)
    return np.cumsum(counts) - counts


def unnest(lists: pa.Array) -> tuple[pa.Array, Indexes]:
    """The items of all the lists, and the list that each came from."""
    return lists.flatten(), np.repeat(np.arange(len(lists)), lengths(lists))


def nest(items: pa.Array, owners: Indexes, count: int) -> pa.Array:
    """A list for each of `count` owners, null for one with no items. `owners` is sorted."""
    offsets = offsets_by_owner(owners.astype(np.int32), count)
    return pa.ListArray.from_arrays(offsets, items, mask=pa.array(np.diff(offsets) == 0))


def with_items(lists: pa.Array, items: pa.Array, owners: Indexes) -> pa.Array:
    """The lists with these items in place of their own. A null list stays null."""
    offsets = offsets_by_owner(owners.astype(np.int32), len(lists))
    return pa.ListArray.from_arrays(offsets, items, lists.type, mask=lists.is_null())


def with_fields(structs: pa.Array, **changed: pa.Array) -> pa.Array:
    """The structs with other values in some fields. A null struct stays null."""
    fields = list(structs.type)
    columns = [changed.get(field.name, structs.field(field.name)) for field in fields]
    return pa.StructArray.from_arrays(columns, fields=fields, mask=structs.is_null())


def with_columns(batch: pa.RecordBatch, **changed: pa.Array) -> pa.RecordBatch:
    columns = [changed.get(name, batch[name]) for name in batch.schema.names]
    return pa.record_batch(columns, schema=batch.schema)


def bounded_slices(sizes: Indexes, limit: int) -> Iterator[slice]:
    """Consecutive rows, each run ending with the row that brings its size to `limit`."""
    ends = np.cumsum(sizes)
    first = 0
    while first < len(sizes):
        last = int(np.searchsorted(ends, ends[first] - sizes[first] + limit)) + 1
        yield slice(first, last)
        first = last
