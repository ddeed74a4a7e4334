"""Maximum-entropy weights from Spark ML."""

import pickle
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyspark.ml.classification import LogisticRegression
from pyspark.ml.linalg import SparseVector, VectorUDT
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.functions import udf
from scipy.sparse import csr_matrix

from brutus.core.arrays import Floats, Ints
from brutus.spark.session import count_cores
from brutus.spark.tasks import map_batches

_BLOCK_ROWS = 20_000
_TOLERANCE = 1e-5  # on the objective's relative gain
_EXAMPLE = pa.schema(
    [("label", pa.float64()), ("columns", pa.list_(pa.int32())), ("values", pa.list_(pa.float64()))]
)


def fit_on_cluster(
    spark: SparkSession, rows: csr_matrix, classes: Ints, c: float, iterations: int
) -> Floats:
    """An `Engine`. Spark averages the loss where scikit-learn sums it, hence `regParam`."""
    regression = LogisticRegression(
        family="binomial" if classes.max() == 1 else "multinomial",
        regParam=1 / (c * rows.shape[0]),
        fitIntercept=False,
        standardization=False,
        maxIter=iterations,
        tol=_TOLERANCE,
    )
    examples = _examples(spark, rows, classes).cache()
    try:
        weights = regression.fit(examples).coefficientMatrix.toArray()
    finally:
        examples.unpersist()
    return np.ascontiguousarray(weights.T, np.float32)


def _examples(spark: SparkSession, rows: csr_matrix, classes: Ints) -> DataFrame:
    """The rows travel in pickled blocks, and become vectors on the executors."""
    count, width = rows.shape
    blocks = [
        (pickle.dumps((rows[start : start + _BLOCK_ROWS], classes[start : start + _BLOCK_ROWS])),)
        for start in range(0, count, _BLOCK_ROWS)
    ]
    partitions = min(len(blocks), count_cores(spark))
    frame = spark.createDataFrame(blocks, "block binary").repartition(partitions)
    vector = udf(lambda columns, values: SparseVector(width, columns, values), VectorUDT())
    unpacked = map_batches(frame, _unpack, _EXAMPLE)
    return unpacked.select("label", vector("columns", "values").alias("features"))


def _unpack(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for block in batch["block"].to_pylist():
            rows, classes = pickle.loads(block)
            rows.sum_duplicates()  # a Spark vector's columns must rise strictly
            columns = pa.ListArray.from_arrays(rows.indptr, rows.indices.astype(np.int32))
            values = pa.ListArray.from_arrays(rows.indptr, rows.data.astype(np.float64))
            yield pa.record_batch([classes.astype(np.float64), columns, values], schema=_EXAMPLE)
