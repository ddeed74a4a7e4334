"""A network on disk while it trains, and after."""

from pathlib import Path
from typing import Any

import msgspec
import torch

from brutus.core.errors import ModelError
from brutus.core.settings.parsing import NetworkSettings, ParserSettings, StudentSettings
from brutus.core.versions import check_version
from brutus.parser.vocabulary import Vocabulary
from brutus.training.network.network import Network

CHECKPOINT_FORMAT_VERSION = 2


def save_checkpoint(path: Path, **contents: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".unfinished")
    torch.save({"format_version": CHECKPOINT_FORMAT_VERSION, **contents}, unfinished)
    unfinished.replace(path)


def describe(network: Network, settings: NetworkSettings) -> dict[str, Any]:
    """What `load_network` needs of a checkpoint."""
    return {
        "settings": msgspec.to_builtins(settings),
        "vocabulary": msgspec.to_builtins(network.vocabulary),
        "weights": network.state_dict(),
    }


def read_checkpoint(path: Path) -> dict[str, Any]:
    try:
        saved: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
    except (OSError, RuntimeError) as error:
        raise ModelError(f"{path}: cannot read the checkpoint: {error}") from error
    check_version(str(path), saved["format_version"], CHECKPOINT_FORMAT_VERSION)
    if saved["format_version"] < CHECKPOINT_FORMAT_VERSION:
        raise ModelError(
            f"{path}: this checkpoint is of an earlier network; delete it and train again"
        )
    return saved


def load_network(path: Path) -> tuple[Network, NetworkSettings]:
    saved = read_checkpoint(path)
    vocabulary = msgspec.convert(saved["vocabulary"], Vocabulary)
    settings = (
        msgspec.convert(saved["settings"], StudentSettings)
        if "feed_forward" in saved["settings"]
        else msgspec.convert(saved["settings"], ParserSettings)
    )
    network = Network(vocabulary, settings)
    network.load_state_dict(saved["weights"])
    return network.eval(), settings
