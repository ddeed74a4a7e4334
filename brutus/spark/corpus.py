"""A corpus run on Spark."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress

from py4j.protocol import Py4JError
from pyspark import SparkContext
from pyspark.sql import SparkSession

from brutus.core.settings.loading import load_settings
from brutus.core.settings.running import RunSettings
from brutus.corpus.driver import run_corpus
from brutus.corpus.estimating import Estimate, estimate_corpus
from brutus.corpus.summary import IncompleteError, Summary
from brutus.spark.tasks import SparkCluster
from brutus.storage import Location


def label_corpus(
    spark: SparkSession,
    input: Location,
    output: Location,
    config: str | None = None,
    **flags: object,
) -> Summary | Estimate:
    """Label the input into the output folder, as `jobs/label_corpus.py` does.

    The job's flags are keywords, as in `max_rejected="1%"`. A run that ends without `_SUCCESS`
    raises; `IncompleteError.summary` then tells what was published.
    """
    given = _plain_flags(flags | {"input": input, "output": output})
    return run_settings(spark, load_settings(RunSettings, config, given))


def run_settings(spark: SparkSession, settings: RunSettings) -> Summary | Estimate:
    if settings.dry_run:
        return estimate_corpus(settings, SparkCluster(spark))
    summary = run_corpus(settings, SparkCluster(spark), sys.stderr)
    if not summary.succeeded:
        raise IncompleteError(summary)
    return summary


class _JavaStderr(io.StringIO):
    def write(self, text: str) -> int:
        if java := SparkContext._jvm:
            with suppress(Py4JError, OSError):
                java.System.err.print(text)
                return len(text)
        return sys.stdout.write(text)


@contextmanager
def separate_stderr() -> Iterator[None]:
    """spark-submit merges Python's standard error into its output, so write to Java's instead."""
    is_submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    with redirect_stderr(_JavaStderr() if is_submitted else sys.stderr):
        yield


def _plain_flags(flags: dict[str, object]) -> dict[str, object]:
    """Paths as strings, and one field's name as a list of one."""
    plain = {key: os.fspath(v) if isinstance(v, os.PathLike) else v for key, v in flags.items()}
    lone = {key: [v] for key in ("text_field", "keep") if isinstance(v := plain.get(key), str)}
    return plain | lone
