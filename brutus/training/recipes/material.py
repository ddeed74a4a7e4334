"""What the student learns from beside the treebanks, and an epoch's passes over each source."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from brutus.training.network.data.datasets import Dataset
from brutus.training.network.data.soft_targets import list_batches
from brutus.training.network.distillation import Mix
from brutus.training.recipes.annotation import RAW_TEXT
from brutus.training.recipes.generated_text import BUSINESS, INFORMAL
from brutus.training.recipes.news_text import NEWS, OTHER
from brutus.training.recipes.stages import Stage
from brutus.training.recipes.teacher import read_examples

_CORPORA = {
    "frame_examples": 0.6,
    "qanom": 0.4,
    "masc_entities": 0.3,
    "wikigold": 0.5,
    "named_text": 0.6,
}
# These hold several copies of each sentence, with other words in each.
_SKELETONS = {"wsj": 0.13, "broadcast": 0.08, "xinhua": 0.08, "lorelei": 0.12, "bolt": 0.1}
_ANNOTATED = 0.22
_POOLS = {NEWS: 0.7, BUSINESS: 0.5, INFORMAL: 0.5, OTHER: 0.35}


class Material(NamedTuple):
    stages: Sequence[Stage]
    passes: Mapping[str, float]
    read: Callable[[], Mix]
    teacher: Stage | None = None


def from_annotator(examples: Stage, annotated: Stage, completed: Stage) -> Material:
    passes = _CORPORA | _SKELETONS | {str(number): _ANNOTATED for number in range(len(RAW_TEXT))}

    def dataset(name: str) -> Dataset:
        stage = completed if name in _CORPORA else examples if name in _SKELETONS else annotated
        return Dataset(read_examples(stage, name), passes[name])

    return Material([annotated, completed], passes, lambda: Mix([], list(map(dataset, passes))))


def from_teacher(examples: Stage, teacher: Stage, labels: Stage) -> Material:
    def read() -> Mix:
        labelled = [
            ([one for shard in shards for one in list_batches(shard)], share)
            for pool, share in _POOLS.items()
            for shards in [sorted(labels.folder().glob(f"{pool}-*.zip"))]
        ]
        gold = (_CORPORA | _SKELETONS).items()
        return Mix(labelled, [Dataset(read_examples(examples, name), n) for name, n in gold])

    return Material([labels], _CORPORA | _SKELETONS | _POOLS, read, teacher)
