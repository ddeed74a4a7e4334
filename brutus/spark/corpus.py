"""A corpus run on Spark."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pyspark.sql import SparkSession

from brutus.core.settings.loading import load_settings
from brutus.core.settings.running import RunSettings
from brutus.corpus.cluster import Item, Result
from brutus.corpus.driver import run_corpus
from brutus.corpus.estimating import Estimate, estimate_corpus
from brutus.corpus.progress import progress_line
from brutus.corpus.summary import IncompleteError, Summary
from brutus.spark.session import count_cores
from brutus.spark.tasks import run_tasks
from brutus.storage import Location


@dataclass(frozen=True)
class _SparkCluster:
    spark: SparkSession

    def count_cores(self) -> int:
        return count_cores(self.spark)

    def run(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        return run_tasks(self.spark, function, items)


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
        return estimate_corpus(settings, _SparkCluster(spark))
    with progress_line() as show:
        summary = run_corpus(settings, _SparkCluster(spark), show)
    if not summary.succeeded:
        raise IncompleteError(summary)
    return summary


def _plain_flags(flags: dict[str, object]) -> dict[str, object]:
    """Paths as strings, and one field's name as a list of one."""
    plain = {key: os.fspath(v) if isinstance(v, os.PathLike) else v for key, v in flags.items()}
    lone = {key: [v] for key in ("text_field", "keep") if isinstance(v := plain.get(key), str)}
    return plain | lone
