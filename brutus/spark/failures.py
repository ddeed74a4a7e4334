"""Errors that cross from an executor to the driver, and reach the user without a Java trace."""

import pickle
import re
from collections.abc import Iterator
from contextlib import contextmanager

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException

from brutus.core.errors import BrutusError

_CAUSES = {
    r"No module named '?brutus": "the executors cannot import brutus; start the job with "
    "`brutus submit`, which ships it, or install brutus-srl on the cluster",
    r"Python worker exited unexpectedly|ExecutorLostFailure": "a task's worker died each time "
    "it was tried; check the executors' memory (spark.executor.memoryOverhead)",
}


class ClusterError(BrutusError):
    """Spark gave up on a job."""


@contextmanager
def sent_to_driver() -> Iterator[None]:
    """On an executor: put a Brutus error where it survives, in the text of an exception."""
    try:
        yield
    except BrutusError as error:
        raise RuntimeError(f"{error} [brutus:{pickle.dumps(error).hex()}]") from None


@contextmanager
def explained() -> Iterator[None]:
    """On the driver: raise an executor's Brutus error as it was, and Spark's in one line."""
    try:
        yield
    except (PySparkException, Py4JError) as error:
        report = str(error)
        if sent := re.search(r"\[brutus:([0-9a-f]+)\]", report):
            raise pickle.loads(bytes.fromhex(sent[1])) from None
        raise ClusterError(f"Spark failed: {_cause(report)}") from error


def _cause(report: str) -> str:
    for pattern, cause in _CAUSES.items():
        if re.search(pattern, report):
            return cause
    lines = [line for line in report.splitlines() if line.strip() and not line.startswith("\t")]
    return "\n".join(dict.fromkeys(lines))
