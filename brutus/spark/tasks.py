"""Python functions on executors, through DataFrame calls alone."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from brutus.spark.failures import explained, sent_to_driver

Item = TypeVar("Item")
Result = TypeVar("Result")
Batches = Iterator[pa.RecordBatch]

_PICKLED = pa.schema([("result", pa.binary())])


def map_batches(
    frame: DataFrame,
    function: Callable[[Batches], Iterable[pa.RecordBatch]],
    schema: pa.Schema | StructType,
) -> DataFrame:
    """`mapInArrow`, with the driver's S3 endpoint and with errors that `explained` can read."""
    from brutus.storage.s3 import shareable_settings  # boto3 is slow to import

    settings = shareable_settings()

    def on_executor(batches: Batches) -> Batches:
        with _environment(settings), sent_to_driver():
            yield from function(batches)

    declared = schema if isinstance(schema, StructType) else from_arrow_schema(schema)
    return frame.mapInArrow(on_executor, declared)  # type: ignore[arg-type]


def frame_of(
    spark: SparkSession,
    function: Callable[[Item], Iterable[pa.RecordBatch]],
    items: Sequence[Item],
    schema: pa.Schema,
) -> DataFrame:
    """The batches that `function` makes of each item, one task per item.

    Every task receives all the items, so they should be names of data and not the data.
    """

    def make(batches: Batches) -> Batches:
        for batch in batches:
            for number in batch.column(0).to_pylist():
                yield from function(items[number])

    return map_batches(spark.range(0, len(items), 1, max(len(items), 1)), make, schema)


def run_tasks(
    spark: SparkSession, function: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    """`[function(item) for item in items]` on executors. A task may run more than once."""

    def run(item: Item) -> Batches:
        yield pa.record_batch([[pickle.dumps(function(item))]], schema=_PICKLED)

    if not items:
        return []
    with explained():
        return [pickle.loads(row[0]) for row in frame_of(spark, run, items, _PICKLED).collect()]


@contextmanager
def _environment(settings: dict[str, str]) -> Iterator[None]:
    """Variables for one task only, since its worker goes on to other people's tasks."""
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            os.environ.pop(name, None)
        os.environ.update(before)
