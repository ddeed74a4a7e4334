"""What every job shares: a place to run its tasks, and the packing of small files into them."""

from collections.abc import Callable, Iterator, Sequence

MAX_FILES_PER_TASK = 500


class Cluster:
    """Runs tasks in this process, one after another. `spark.tasks.SparkCluster` uses executors."""

    cores = 1

    def run[Item, Result](
        self, function: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """The function of each item, in order. A cluster may call it more than once for an item."""
        return [function(item) for item in items]


def pack(weights: Sequence[int], target: int) -> Iterator[slice]:
    """Runs of files, each ending with the one that brings its weight to `target`."""
    first = total = 0
    for end, weight in enumerate(weights, 1):
        total += weight
        if total >= target or end - first == MAX_FILES_PER_TASK or end == len(weights):
            yield slice(first, end)
            first, total = end, 0
