"""Errors that cross from an executor to the driver, and reach the user without a Java trace.

Spark hands the driver only the text of a task's exception, so the error is put in that text, as
hex-encoded JSON. The text may also quote an input, so nothing in it is trusted: at most it picks
one of our own error classes.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException

from brutus.core.errors import BrutusError

_MARKER = "[brutus:"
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
    """On an executor: raise a Brutus error in the form that `explained` reads."""
    try:
        yield
    except BrutusError as error:
        classes = [kind.__name__ for kind in type(error).__mro__]
        data = json.dumps([classes, error.args], default=str).encode().hex()
        readable = str(error).replace(_MARKER, "[brutus ").encode(errors="replace").decode()
        raise RuntimeError(f"{readable} {_MARKER}{data}]") from None


@contextmanager
def explained() -> Iterator[None]:
    """On the driver: raise an executor's Brutus error as it was, and Spark's in one line."""
    try:
        yield
    except (PySparkException, Py4JError) as error:
        report = str(error)
        if sent := _sent_error(report):
            raise sent from None
        raise ClusterError(f"Spark failed: {_cause(report)}") from error


def _sent_error(report: str) -> BrutusError | None:
    known = {kind.__name__: kind for kind in _with_subclasses(BrutusError)}
    for data in re.findall(re.escape(_MARKER) + r"([0-9a-f]+)\]", report):
        with suppress(ValueError, TypeError, LookupError):  # the marker was a quoted input's
            classes, arguments = json.loads(bytes.fromhex(data))
            # The driver may never have imported the class itself, but it knows a base of it.
            kinds = [known[name] for name in classes if name in known]
            return kinds[0](*arguments)
    return None


def _with_subclasses(kind: type[BrutusError]) -> Iterator[type[BrutusError]]:
    yield kind
    for subclass in kind.__subclasses__():
        yield from _with_subclasses(subclass)


def _cause(report: str) -> str:
    for pattern, cause in _CAUSES.items():
        if re.search(pattern, report):
            return cause
    lines = [line for line in report.splitlines() if line.strip() and not line.startswith("\t")]
    return "\n".join(dict.fromkeys(lines))
