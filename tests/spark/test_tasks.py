import os

import pytest

from brutus import storage
from brutus.core.errors import InputError
from brutus.spark.failures import ClusterError
from brutus.spark.tasks import SparkCluster


def test_each_item_has_its_own_task_and_results_come_in_order(spark):
    from pyspark import TaskContext

    results = SparkCluster(spark).run(lambda word: (word, TaskContext.get().partitionId()), "abc")
    assert results == [("a", 0), ("b", 1), ("c", 2)]
    assert SparkCluster(spark).cores == 2


def test_executors_learn_the_endpoint_from_the_driver(spark, bucket):
    storage.write_bytes(f"{bucket}/a", b"rates")
    assert SparkCluster(spark).run(storage.read_bytes, [f"{bucket}/a"]) == [b"rates"]


def test_an_executors_error_reaches_the_driver_as_it_was(spark):
    def fail(line):
        raise InputError("a.auto", line, "a bracket is missing")

    with pytest.raises(InputError, match=r"^a\.auto, line 7: a bracket is missing$"):
        SparkCluster(spark).run(fail, [7])


def test_a_worker_that_always_dies_is_explained_without_a_java_trace(spark):
    with pytest.raises(ClusterError, match="worker died") as failure:
        SparkCluster(spark).run(lambda status: os._exit(status), [9])
    assert "org.apache" not in str(failure.value)
