"""Python functions on executors, through DataFrame calls alone."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from brutus.core.jobs import Cluster
from brutus.spark.failures import explained, sent_to_driver
from brutus.spark.session import count_cores
from brutus.storage.environment import adopted, shareable_settings

Batches = Iterator[pa.RecordBatch]

_PICKLED = pa.schema([("result", pa.binary())])


def map_batches(
    frame: DataFrame,
    function: Callable[[Batches], Iterable[pa.RecordBatch]],
    schema: pa.Schema | StructType,
) -> DataFrame:
    """`mapInArrow`, with the driver's S3 endpoint and with errors that `explained` can read."""
    settings = shareable_settings()

    def on_executor(batches: Batches) -> Batches:
        with adopted(settings), sent_to_driver():
            yield from function(batches)

    declared = schema if isinstance(schema, StructType) else from_arrow_schema(schema)
    return frame.mapInArrow(on_executor, declared)  # type: ignore[arg-type]


class SparkCluster(Cluster):
    def __init__(self, spark: SparkSession) -> None:
        self.spark = spark

    @cached_property
    def cores(self) -> int:  # type: ignore[override]
        return count_cores(self.spark)

    def run[Item, Result](
        self, function: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """A task for each item. Every task receives them all, so they should only name the data."""

        def run_tasks(batches: Batches) -> Batches:
            for batch in batches:
                for number in batch.column(0).to_pylist():
                    result = pickle.dumps(function(items[number]))
                    yield pa.record_batch([[result]], schema=_PICKLED)

        if not items:
            return []
        with explained():
            numbers = self.spark.range(0, len(items), 1, len(items))
            rows = map_batches(numbers, run_tasks, _PICKLED).collect()
        return [pickle.loads(row[0]) for row in rows]
