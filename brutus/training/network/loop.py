"""The network's training loop. It uses a GPU when there is one, and resumes where it stopped."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec
import torch
from torch import Tensor
from tqdm import tqdm

from brutus.core.errors import SettingsError
from brutus.core.settings.parsing import NetworkSettings
from brutus.training.network.checkpoints import read_checkpoint, save_checkpoint
from brutus.training.network.network import Network

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
WARM_UP = 0.04
SECONDS_BETWEEN_CHECKPOINTS = 300

Batch = TypeVar("Batch")


def schedule(epoch: Callable[[], Sequence[Batch]], epochs: float) -> list[Batch]:
    whole = math.ceil(epochs)
    batches = [batch for _ in range(whole) for batch in epoch()]
    return batches[: math.ceil(len(batches) * epochs / whole)]


def descend(
    network: Network,
    settings: NetworkSettings,
    *,
    steps: int,
    losses: Callable[[int], Iterator[Tensor]],
    data: str,
    checkpoint: Path,
) -> None:
    """`losses` yields each step's loss from a given step on, and `data` is a hash of its source."""
    torch.backends.cuda.matmul.allow_tf32 = True
    optimizer = _optimizer(network.to(DEVICE).train(), settings)
    rates = [group["lr"] for group in optimizer.param_groups]
    learning = [weights for group in optimizer.param_groups for weights in group["params"]]
    recipe = {
        "settings": msgspec.to_builtins(settings),
        "vocabulary": msgspec.to_builtins(network.vocabulary),
        "data": data,
    }
    done = _resume(checkpoint, recipe, network, optimizer) if checkpoint.exists() else 0
    coming, saved_at, recent = losses(done), time.monotonic(), 0.0
    progress = tqdm(range(done, steps), checkpoint.stem, steps, initial=done, mininterval=5)
    for step in progress:
        share = min((step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps), 1)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * share
        torch.manual_seed(settings.seed + step)  # a resumed run draws what an unbroken one would
        loss = next(coming) / settings.batch_words
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learning, 2.0, foreach=True)
        optimizer.step()
        recent += (loss.item() - recent) * max(0.02, 1 / (step - done + 1))
        progress.set_postfix(loss=f"{recent:.3f}", refresh=False)
        if step + 1 == steps or time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
            state = {"weights": network.state_dict(), "optimizer": optimizer.state_dict()}
            save_checkpoint(checkpoint, step=step + 1, **recipe, **state)
            saved_at = time.monotonic()


def _optimizer(network: Network, settings: NetworkSettings) -> torch.optim.Optimizer:
    pretrained: list[Tensor] = []
    new: list[Tensor] = []
    for name, weights in network.named_parameters():
        if weights.requires_grad:
            is_new = not name.startswith("encoder.") or name.endswith("distance_bias")
            (new if is_new else pretrained).append(weights)
    groups = [
        {"params": pretrained, "lr": settings.encoder_rate},
        {"params": new, "lr": settings.head_rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-7, weight_decay=0.01, fused=True)


def _resume(
    checkpoint: Path, recipe: dict[str, object], network: Network, optimizer: torch.optim.Optimizer
) -> int:
    saved = read_checkpoint(checkpoint)
    for part in ("settings", "data"):
        if saved[part] != recipe[part]:
            raise SettingsError(
                f"{checkpoint} was trained with other {part}: delete it or use another folder"
            )
    network.load_state_dict(saved["weights"])
    optimizer.load_state_dict(saved["optimizer"])
    return int(saved["step"])
