"""Reprints found across a cluster, by the rule of `formats.output.reprints.find_reprints`."""

from itertools import batched, pairwise

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window, functions

from brutus.core.records import RECORD
from brutus.formats.output.minhash import BANDS, bands, nearly_same, stacked
from brutus.formats.output.reprints import DOCUMENT_KEY, stored_stories
from brutus.spark.tasks import Batches, map_batches

_STORIES_AT_ONCE = 1024
_DOCUMENT = "_document"
_KEY = pa.schema(map(RECORD.field, DOCUMENT_KEY))
_STORIES = pa.schema(
    [*_KEY, ("time", pa.float64()), ("signature", pa.binary()), ("bands", pa.list_(pa.int64()))]
)


def without_reprints(records: DataFrame) -> DataFrame:
    """The records but those of reprints. Nothing is collected on the driver.

    Both uses of the records read one shuffle, so a `label` before this runs only once.
    """
    # As one struct, or Spark would prune other columns for each use, and so shuffle twice.
    whole = functions.struct("*").alias("record")
    by_document = records.select(_document(), "sentence", whole).repartition(_DOCUMENT)
    ordered = by_document.sortWithinPartitions(_DOCUMENT, "sentence")
    stories = map_batches(ordered, _stories, _STORIES)

    banded = stories.select("*", functions.posexplode("bands").alias("band", "value"))
    bucket = Window.partitionBy("band", "value").orderBy("time", *DOCUMENT_KEY)
    pairs = banded.select(
        *DOCUMENT_KEY,
        "signature",
        functions.lag("signature").over(bucket).alias("previous"),
        functions.first("signature").over(bucket).alias("first"),
    ).where("previous IS NOT NULL")
    reprints = map_batches(pairs, _reprints, _KEY).select(_document()).distinct()
    # Spark would move an anti-join to before the shuffle, and then make the records again.
    marked = by_document.join(reprints.selectExpr("*", "true _reprint"), _DOCUMENT, "left")
    kept = marked.where("_reprint IS NULL").drop("_reprint")
    # Records that are there twice under one key are copies too, though no other story is near.
    return kept.dropDuplicates([_DOCUMENT, "sentence"]).select("record.*")


def _document() -> Column:
    """The key as one column, which compares equal even where a part of it is null."""
    return functions.to_json(functions.struct(*DOCUMENT_KEY)).alias(_DOCUMENT)


def _stories(batches: Batches) -> Batches:
    found = (each for each in stored_stories(_once_each(batches)) if each.story.signature)
    for some in batched(found, _STORIES_AT_ONCE, strict=False):
        signatures = [each.story.signature or b"" for each in some]
        values = bands(stacked(b"".join(signatures))).ravel()
        columns = [
            *zip(*(each.key for each in some), strict=True),
            [each.story.order[0] for each in some],
            signatures,
            pa.FixedSizeListArray.from_arrays(values, BANDS).cast(pa.list_(pa.int64())),
        ]
        yield pa.record_batch(columns, schema=_STORIES)


def _once_each(batches: Batches) -> Batches:
    """Sorted records, without any that repeats the one before it."""
    last = None
    for batch in batches:
        keys = [
            last,
            *zip(batch[_DOCUMENT].to_pylist(), batch["sentence"].to_pylist(), strict=True),
        ]
        last = keys[-1]
        records = pa.RecordBatch.from_struct_array(batch["record"])
        yield records.filter(np.array([a != b for a, b in pairwise(keys)], np.bool_))


def _reprints(batches: Batches) -> Batches:
    for batch in batches:
        own, previous, first = (
            stacked(b"".join(batch[name].to_pylist()))
            for name in ("signature", "previous", "first")
        )
        yield batch.select(DOCUMENT_KEY).filter(
            nearly_same(own, previous) | nearly_same(own, first)
        )
