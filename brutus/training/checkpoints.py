"""A network on disk while it trains, and new networks that start from trained ones."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import torch

from brutus.core.errors import ModelError
from brutus.core.settings.parsing import ParserSettings
from brutus.parser.vocabulary import Vocabulary
from brutus.training.network import Network

CHECKPOINT_FORMAT_VERSION = 1


def save_checkpoint(path: Path, **contents: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".unfinished")
    torch.save({"format_version": CHECKPOINT_FORMAT_VERSION, **contents}, unfinished)
    unfinished.replace(path)


def read_checkpoint(path: Path) -> dict[str, Any]:
    try:
        saved: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
    except (OSError, RuntimeError) as error:
        raise ModelError(f"{path}: cannot read the checkpoint: {error}") from error
    if saved["format_version"] > CHECKPOINT_FORMAT_VERSION:
        raise ModelError(f"{path}: a newer Brutus wrote this checkpoint; upgrade to read it")
    return saved


def load_network(path: Path) -> tuple[Network, Vocabulary, ParserSettings]:
    saved = read_checkpoint(path)
    vocabulary = msgspec.convert(saved["vocabulary"], Vocabulary)
    settings = msgspec.convert(saved["settings"], ParserSettings)
    network = Network(vocabulary, settings)
    network.load_state_dict(saved["weights"])
    return network.eval(), vocabulary, settings


def inherit(network: Network, vocabulary: Vocabulary, parents: Sequence[Path]) -> None:
    """Set the weights to the mean of the parents'. A head's rows are matched by their labels."""
    labels = msgspec.structs.asdict(vocabulary)
    checkpoints = [read_checkpoint(parent) for parent in parents]
    for name, own in network.state_dict().items():
        head = name.split(".")[-2] if "." in name else name
        total, count = torch.zeros_like(own), torch.zeros_like(own)
        for saved in checkpoints:
            theirs = saved["weights"][name]
            if head in labels:
                row_of = {label: row for row, label in enumerate(saved["vocabulary"][head])}
                shared = [row for row, label in enumerate(labels[head]) if label in row_of]
                total[shared] += theirs[[row_of[labels[head][row]] for row in shared]]
                count[shared] += 1
            else:
                total += theirs
                count += 1
        own.copy_(torch.where(count > 0, total / count, own))
