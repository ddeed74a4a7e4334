"""Datasets of examples, and an epoch's batches of them."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from torch import Tensor

from brutus.core.settings.parsing import NetworkSettings
from brutus.parser.inputs import PieceReader, is_parsable
from brutus.training.network.data.augmentation import augmented, recased
from brutus.training.network.data.examples import Example
from brutus.training.network.data.targets import Targets
from brutus.training.network.encoder import WordEncoder
from brutus.training.network.hardware import DEVICE
from brutus.training.network.network import Network
from brutus.training.network.pretrained import tokenizer_file


def cycled[Item](items: Sequence[Item], share: float, epoch: int) -> list[Item]:
    """An epoch's items, if each epoch makes `share` passes. None comes again before all have."""
    count = len(items)
    order = random.Random(count).sample(range(count), count)
    first, last = (round(number * share * count) for number in (epoch, epoch + 1))
    return [items[order[at % count]] for at in range(first, last)]


class Dataset(NamedTuple):
    examples: Sequence[Example]
    share: float = 1.0  # how many passes over it an epoch makes
    epochs: float = math.inf  # how many of the first epochs have it

    def drawn(self, epoch: int, rng: random.Random) -> Iterator[Example]:
        for example in cycled(self.examples, self.share, epoch) if epoch < self.epochs else ():
            if is_parsable(example.words):
                example = augmented(example, rng)
                yield msgspec.structs.replace(example, words=recased(example.words, rng))


class Arrays(NamedTuple):
    """A batch, ready for the network."""

    words: Sequence[Sequence[str]]
    inputs: np.ndarray
    targets: dict[str, np.ndarray]


class Batcher:
    """Groups examples into batches for a network, and gives their inputs and targets."""

    def __init__(self, network: Network, settings: NetworkSettings) -> None:
        self._settings = settings
        self._reader = PieceReader(tokenizer_file(settings.encoder))
        self._by_word = isinstance(network.encoder, WordEncoder)
        self.read = self._reader.spellings if self._by_word else self._reader.rows
        self.targets = Targets(network.vocabulary).of

    def inputs(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        return torch.tensor(self.read(sentences), device=DEVICE)

    def arrays(self, examples: Sequence[Example]) -> Arrays:
        words = [example.words for example in examples]
        return Arrays(words, self.read(words), self.targets(examples))

    def epoch(self, datasets: Sequence[Dataset], epoch: int) -> list[list[Example]]:
        rng = random.Random(f"{self._settings.seed} {epoch}")
        return self.batches([one for own in datasets for one in own.drawn(epoch, rng)], rng)

    def batches(
        self, examples: Sequence[Example], rng: random.Random, padded: bool = True
    ) -> list[list[Example]]:
        """Shuffled batches of like lengths; of one length unless `padded` and the encoder pads."""
        padded = padded and not self._by_word
        usable = [example for example in examples if is_parsable(example.words)]
        usable.sort(key=lambda example: (len(example.words), self._pieces(example), rng.random()))
        batches: list[list[Example]] = []
        for length, own in groupby(usable, lambda example: len(example.words)):
            if not (padded and batches):
                batches.append([])
            for example in own:
                if (
                    batches[-1]
                    and (len(batches[-1]) + 1) * (length + 2) > self._settings.batch_words
                ):
                    batches.append([])
                batches[-1].append(example)
        rng.shuffle(batches)
        return batches

    def _pieces(self, example: Example) -> int:
        if self._by_word:
            return 0
        return int((self._reader.spellings([example.words])[:, :, 2:] >= 0).sum())
