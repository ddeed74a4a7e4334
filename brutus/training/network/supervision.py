"""Training a network on labelled examples."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from brutus.core.settings.parsing import NetworkSettings
from brutus.parser.inputs import PieceReader, is_parsable
from brutus.training.network.augmentation import augmented, recased
from brutus.training.network.encoder import WordEncoder
from brutus.training.network.examples import Example
from brutus.training.network.loop import train
from brutus.training.network.losses import treebank_loss
from brutus.training.network.network import Network
from brutus.training.network.pretrained import tokenizer_file
from brutus.training.network.targets import Targets, group_by_length


class Dataset(NamedTuple):
    examples: Sequence[Example]
    share: float = 1.0  # how many passes over it an epoch makes
    epochs: float = math.inf  # how many of the first epochs have it

    def drawn(self, epoch: int, rng: random.Random) -> Iterator[Example]:
        """An epoch's examples, augmented. None comes again before all have come."""
        count = len(self.examples)
        order = random.Random(count).sample(range(count), count)
        if epoch < self.epochs:
            for at in range(
                round(epoch * self.share * count), round((epoch + 1) * self.share * count)
            ):
                if is_parsable((example := self.examples[order[at % count]]).words):
                    example = augmented(example, rng)
                    yield msgspec.structs.replace(example, words=recased(example.words, rng))


class Batcher:
    """Groups examples into batches for a network, and gives their targets."""

    def __init__(self, network: Network, settings: NetworkSettings) -> None:
        self._reader = PieceReader(tokenizer_file(settings.encoder), remembered=None)
        self._words = settings.batch_words
        self._by_word = isinstance(network.encoder, WordEncoder)
        self.read = self._reader.spellings if self._by_word else self._reader.rows
        self.targets = Targets(network.vocabulary, self.read).of

    def batches(self, examples: Sequence[Example], rng: random.Random) -> list[list[Example]]:
        usable = [example for example in examples if is_parsable(example.words)]
        if not self._by_word:
            return group_by_length(usable, self._size, self._words, rng)
        by_length: dict[int, list[Example]] = {}  # a `WordEncoder` takes no padding
        for example in usable:
            by_length.setdefault(len(example.words), []).append(example)
        batches = [
            batch
            for own in by_length.values()
            for batch in group_by_length(own, lambda one: (len(one.words), 0), self._words, rng)
        ]
        rng.shuffle(batches)
        return batches

    def _size(self, example: Example) -> tuple[int, int]:
        pieces = self._reader.spellings([example.words])[:, :, 2:] >= 0
        return len(example.words), int(pieces.sum())


def train_network(
    network: Network,
    datasets: Sequence[Dataset],
    settings: NetworkSettings,
    *,
    data: str,
    checkpoint: Path,
    report: Callable[[Network], object] | None = None,
) -> None:
    """Leave the trained network in `checkpoint`. `data` identifies the datasets."""
    batcher = Batcher(network, settings)

    def batches(epoch: int) -> list[list[Example]]:
        rng = random.Random(f"{settings.seed} {epoch}")
        return batcher.batches([one for own in datasets for one in own.drawn(epoch, rng)], rng)

    train(
        network,
        settings,
        batches=batches,
        loss=lambda batch: treebank_loss(network, batcher.targets(batch)),
        data=data,
        checkpoint=checkpoint,
        report=report,
    )
