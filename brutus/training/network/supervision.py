"""Training a network on a treebank."""

import random
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

import msgspec
import torch
from torch import Tensor

from brutus.core.errors import BrutusError
from brutus.core.settings.parsing import ParserSettings
from brutus.parser.inputs import PieceReader
from brutus.training.network.loop import DEVICE, descend, schedule
from brutus.training.network.losses import treebank_loss
from brutus.training.network.network import Network
from brutus.training.network.pretrained import tokenizer_file
from brutus.training.network.targets import (
    Lesson,
    Targets,
    collect_vocabulary,
    group_by_length,
    learnable,
    verbs_of,
)


def train_network(lessons: Sequence[Lesson], settings: ParserSettings, checkpoint: Path) -> None:
    """Leave a trained network in `checkpoint`."""
    lessons = learnable(lessons)
    if not lessons:
        raise BrutusError("the parser learns from sentences with words, and there are none")
    torch.manual_seed(settings.seed)
    vocabulary = collect_vocabulary(lesson.sentence for lesson in lessons)
    rng = random.Random(settings.seed)
    batches = schedule(lambda: group_by_length(lessons, settings.batch_words, rng), settings.epochs)
    network = Network(vocabulary, settings)
    targets = Targets(vocabulary, PieceReader(tokenizer_file(settings.encoder)).rows)
    verb_of_roleset = torch.tensor(verbs_of(vocabulary)[1], device=DEVICE)

    def losses(first: int) -> Iterator[Tensor]:
        for step in range(first, len(batches)):
            batch = targets.of(batches[step], random.Random(settings.seed + step))
            yield treebank_loss(network, batch, verb_of_roleset)

    data = sha256(msgspec.msgpack.encode(lessons)).hexdigest()
    descend(network, settings, steps=len(batches), losses=losses, data=data, checkpoint=checkpoint)
