"""The Spark session of a job that `spark-submit` started."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from brutus.spark.failures import explained

_TASK_ATTEMPTS = 4  # what Spark allows on a cluster
_DEFAULTS = {"spark.log.level": "OFF", "spark.ui.showConsoleProgress": "false"}


@contextmanager
def job_session(name: str) -> Iterator[SparkSession]:
    """The active session, or a quiet one that ends with the block. `--conf` wins over both."""
    warnings.filterwarnings("ignore", category=FutureWarning, module="pyspark")
    with explained():
        if active := SparkSession.getActiveSession():
            yield active
        else:
            with SparkSession.builder.config(map={**_settings(name)}).getOrCreate() as spark:
                yield spark


def _settings(name: str) -> dict[str, str]:
    SparkContext._ensure_initialized()  # until then, SparkConf cannot see spark-submit's options
    given = SparkConf()
    settings = {key: given.get(key) or default for key, default in _DEFAULTS.items()}
    if (given.get("spark.app.name") or ".py").endswith(".py"):
        settings["spark.app.name"] = f"brutus {name}"
    if local := re.fullmatch(r"local(?:\[(\*|\d+)\])?", given.get("spark.master") or ""):
        # A local master otherwise ends the job when one worker dies.
        settings["spark.master"] = f"local[{local[1] or 1},{_TASK_ATTEMPTS}]"
        settings["spark.ui.enabled"] = given.get("spark.ui.enabled") or "false"  # slow to start
        if not (given.get("spark.driver.host") or os.getenv("SPARK_LOCAL_IP")):
            settings["spark.driver.host"] = "127.0.0.1"  # its ports have no password
    return settings


def count_cores(spark: SparkSession) -> int:
    """How many tasks can run at once, asked in a way that Spark Connect allows too."""
    with explained():
        for _ in range(2):  # the first query waits for a new cluster's executors to register
            [last] = spark.range(1 << 16).selectExpr("spark_partition_id()").tail(1)
    return int(last[0]) + 1
