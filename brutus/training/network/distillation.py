"""Training a student on a teacher's soft targets, and on some gold examples beside them."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from brutus.core.settings.parsing import NetworkSettings, StudentSettings
from brutus.training.network.data.augmentation import augmented, recased
from brutus.training.network.data.datasets import Batcher, Dataset, cycled
from brutus.training.network.data.examples import Example
from brutus.training.network.data.soft_targets import (
    SoftTargets,
    StoredBatch,
    distillation_loss,
    soft_targets,
)
from brutus.training.network.data.targets import Senses
from brutus.training.network.hardware import DEVICE, USES_BF16, autocast, side_by_side
from brutus.training.network.loop import train
from brutus.training.network.losses import STUDENT_WEIGHTS, treebank_loss
from brutus.training.network.network import Network, WordScores
from brutus.training.network.pruning import pruned

_RANKING_BATCHES = 20  # that rank the parts to prune

Batch = StoredBatch | list[Example]


def label_text(
    teacher: Network, settings: NetworkSettings, sentences: Sequence[Sequence[str]], seed: str
) -> Iterator[SoftTargets]:
    """The teacher's targets for augmented sentences, in batches of `settings.batch_words`."""
    rng, senses = random.Random(seed), Senses(teacher.vocabulary)
    batcher = Batcher(teacher.to(DEVICE).eval(), settings)
    for module in teacher.modules() if USES_BF16 else ():
        if isinstance(module, nn.Linear):
            module.bfloat16()  # once, as autocast would for every batch
    examples = [augmented(Example(tuple(words)), rng) for words in sentences]

    def label(batch: list[Example]) -> SoftTargets:
        words = [example.words for example in batch]
        with autocast():
            return soft_targets(teacher, senses, batcher.inputs(words), words)

    with side_by_side(torch.get_num_threads()) as each:
        yield from each(label, batcher.batches(examples, rng, padded=False))


class Mix(NamedTuple):
    """What an epoch of a student's training holds."""

    labelled: Sequence[tuple[Sequence[StoredBatch], float]]  # each with its passes in an epoch
    gold: Sequence[Dataset]


class _Arrays(NamedTuple):
    inputs: np.ndarray
    targets: dict[str, np.ndarray]
    loss: Callable[[Network, WordScores, dict[str, np.ndarray]], Tensor]


class Distillation:
    def __init__(self, student: Network, settings: StudentSettings, mix: Mix) -> None:
        self.student, self._settings, self._mix = student.to(DEVICE), settings, mix
        self._batcher = Batcher(student, settings)

    def train(
        self, data: str, checkpoint: Path, report: Callable[[Network], object] | None = None
    ) -> None:
        train(
            self.student,
            self._settings,
            batches=self._batches,
            arrays=self._arrays,
            loss=self._loss,
            data=data,
            checkpoint=checkpoint,
            report=report,
            paired=True,
        )

    def pruned(self, settings: StudentSettings) -> Network:
        def loss(batch: tuple[Batch, float]) -> Tensor:
            with autocast():
                return self._loss(self._arrays(batch))

        return pruned(self.student, settings, map(loss, self._batches(0)[:_RANKING_BATCHES]))

    def _batches(self, epoch: int) -> list[tuple[Batch, float]]:
        """Each with a seed of its own."""
        rng = random.Random(f"{self._settings.seed} {epoch}")
        batches: list[Batch] = [*self._batcher.epoch(self._mix.gold, epoch)]
        for stored, share in self._mix.labelled:
            batches += cycled(stored, share, epoch)
        rng.shuffle(batches)
        return [(batch, rng.random()) for batch in batches]

    def _arrays(self, seeded: tuple[Batch, float]) -> _Arrays:
        batch, seed = seeded
        if not isinstance(batch, StoredBatch):
            _, inputs, targets = self._batcher.arrays(batch)
            return _Arrays(inputs, targets, partial(treebank_loss, weights=STUDENT_WEIGHTS))
        targets, rng = batch.read(), random.Random(seed)
        # The teacher read the words as they were written. The student learns to read through case.
        words = [recased(tuple(own), rng) for own in targets.pop("words").tolist()]
        return _Arrays(self._batcher.read(words), targets, distillation_loss)

    def _loss(self, batch: _Arrays) -> Tensor:
        scores = self.student(torch.tensor(batch.inputs, device=DEVICE))
        return batch.loss(self.student, scores, batch.targets)
