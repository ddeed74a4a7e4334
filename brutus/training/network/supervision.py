"""Training a network on gold examples, from a pretrained encoder or from a trained network."""

import copy
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

import msgspec
import torch
from torch import Tensor

from brutus.core.settings.parsing import NetworkSettings, StudentSettings
from brutus.parser.vocabulary import Vocabulary
from brutus.training.network.data.datasets import Arrays, Batcher, Dataset
from brutus.training.network.data.examples import PREDICATE_HEADS
from brutus.training.network.data.soft_targets import distillation_loss, soft_targets
from brutus.training.network.data.targets import Senses
from brutus.training.network.hardware import DEVICE
from brutus.training.network.loop import train
from brutus.training.network.losses import treebank_loss
from brutus.training.network.network import Network

# The module with a row of weights for each label of a list in the vocabulary.
_LABELLERS = {
    "tags": "tags",
    "supertags": "supertags",
    "brackets": "brackets",
    "relations": "relations",
    "rolesets": "rolesets",
    "role_tags": "roles.role_tags",
}


def train_on_gold(
    network: Network,
    settings: NetworkSettings,
    datasets: Sequence[Dataset],
    *,
    data: str,
    checkpoint: Path,
    report: Callable[[Network], object] | None = None,
    kept: Collection[str] = (),
) -> None:
    """The heads in `kept`, which the examples do not teach, learn to answer as they did at first.

    They would otherwise decay as the encoder changes under them.
    """
    batcher, senses = Batcher(network, settings), Senses(network.vocabulary)
    original = copy.deepcopy(network).to(DEVICE).eval() if kept else None
    kept_predicates = [head for head in PREDICATE_HEADS.values() if head in kept]
    heads = {*kept, *(("rolesets", "role_tags") if kept_predicates else ())}

    def loss(batch: Arrays) -> Tensor:
        scores = network(inputs := torch.tensor(batch.inputs, device=DEVICE))
        total = treebank_loss(network, scores, batch.targets)
        if original is not None:
            targets = soft_targets(original, senses, inputs, batch.words, kept_predicates)
            total = total + distillation_loss(network, scores, targets, heads)
        return total

    batches = partial(batcher.epoch, datasets)
    train(
        network,
        settings,
        batches=batches,
        arrays=batcher.arrays,
        loss=loss,
        data=data,
        checkpoint=checkpoint,
        report=report,
    )


def with_labels(network: Network, settings: StudentSettings, new: Vocabulary) -> Network:
    """A copy of the network that also has the labels of `new`, after its own."""
    old = network.vocabulary
    lists = {
        head: list(dict.fromkeys(getattr(old, head) + getattr(new, head))) for head in _LABELLERS
    }
    lemmas = {
        roleset: own
        for vocabulary in (new, old)
        for roleset, own in zip(vocabulary.rolesets, vocabulary.roleset_lemmas, strict=True)
    }
    roleset_lemmas = [lemmas[roleset] for roleset in lists["rolesets"]]
    larger = Network(msgspec.structs.replace(old, roleset_lemmas=roleset_lemmas, **lists), settings)
    weights = larger.state_dict()
    for name, values in network.state_dict().items():
        weights[name][: len(values)] = values
    return larger
