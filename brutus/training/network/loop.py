"""The training loop, which resumes where it stopped."""

import logging
import math
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

import msgspec
import torch
from torch import Tensor

from brutus.core.errors import SettingsError
from brutus.core.settings.parsing import NetworkSettings
from brutus.training.network.checkpoints import describe, read_checkpoint, save_checkpoint
from brutus.training.network.hardware import DEVICE, autocast, side_by_side
from brutus.training.network.network import Network

WARM_UP = 0.04
SECONDS_BETWEEN_CHECKPOINTS = 300

Batch = TypeVar("Batch")

log = logging.getLogger(__name__)


class Position(NamedTuple):
    """How far a run has come."""

    epoch: int = 0
    batch: int = 0
    cpu_seconds: float = 0.0


def train(
    network: Network,
    settings: NetworkSettings,
    *,
    batches: Callable[[int], Sequence[Batch]],
    loss: Callable[[Batch], Tensor],
    data: str,
    checkpoint: Path,
    report: Callable[[Network], object] | None = None,
    paired: bool = False,
) -> None:
    """Leave the trained network in `checkpoint`, going on from it if it is there.

    `batches` gives an epoch's batches, the same whenever it is asked, and `data` identifies their
    source. What `report` returns is logged after each epoch. If `paired`, a step learns from two
    batches, side by side. Their gradients have one sum, whichever is ready first.
    """
    optimizer = _optimizer(network.to(DEVICE), settings)
    rates = [group["lr"] for group in optimizer.param_groups]
    learning = [weights for group in optimizer.param_groups for weights in group["params"]]
    start = Position()
    if checkpoint.exists():
        start = _resume(checkpoint, settings, data, network, optimizer)
    began, saved_at, recent = time.process_time(), time.monotonic(), list[float]()

    def save(epoch: int, batch: int, **state: Any) -> None:
        position = epoch, batch, start.cpu_seconds + time.process_time() - began
        save_checkpoint(
            checkpoint, position=position, data=data, **describe(network, settings), **state
        )

    def backward(batch: Batch) -> float:
        with autocast():
            mean = loss(batch) / settings.batch_words
        (mean / per_step).backward()
        return float(mean.detach())

    per_step = 1 + paired
    for epoch in range(start.epoch, math.ceil(settings.epochs)):
        own = batches(epoch)
        network.train()
        # Dropout draws from one generator, so its batches must take turns.
        with side_by_side(1 if settings.dropout else per_step) as each:
            for number in range(start.batch if epoch == start.epoch else 0, len(own), per_step):
                done = (epoch + (number + 0.5) / len(own)) / settings.epochs
                if done >= 1:
                    break
                for group, rate in zip(optimizer.param_groups, rates, strict=True):
                    group["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
                # A resumed run draws what an unbroken one would.
                torch.manual_seed(hash((settings.seed, epoch, number)) % 2**32)
                optimizer.zero_grad()
                recent += each(backward, own[number : number + per_step])
                torch.nn.utils.clip_grad_norm_(learning, 2.0, error_if_nonfinite=True, foreach=True)
                optimizer.step()
                if time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
                    save(epoch, number + per_step, optimizer=optimizer.state_dict())
                    where = f"epoch {epoch + 1}, batch {number + 1} of {len(own)}"
                    log.info("%.1f%% (%s): loss %.3f", 100 * done, where, fmean(recent))
                    saved_at, recent = time.monotonic(), []
        if report:
            log.info("after epoch %d: %s", epoch + 1, report(network.eval()))
    save(math.ceil(settings.epochs), 0)


def _optimizer(network: Network, settings: NetworkSettings) -> torch.optim.Optimizer:
    by_rate: dict[float, list[Tensor]] = {}
    top = len(network.encoder.layers) - 1
    for name, weights in network.named_parameters():
        rate = settings.head_rate
        if name.startswith("encoder.") and not name.endswith("distance_bias"):
            layer = re.match(r"encoder\.layers\.(\d+)", name)
            rate = settings.encoder_rate * settings.rate_decay ** (
                top - int(layer[1] if layer else 0)
            )
        if weights.requires_grad:
            by_rate.setdefault(rate, []).append(weights)
    groups = [{"params": weights, "lr": rate} for rate, weights in by_rate.items()]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-7, weight_decay=0.01, fused=True)


def _resume(
    checkpoint: Path,
    settings: NetworkSettings,
    data: str,
    network: Network,
    optimizer: torch.optim.Optimizer,
) -> Position:
    saved = read_checkpoint(checkpoint)
    for part, own in ("settings", msgspec.to_builtins(settings)), ("data", data):
        if saved[part] != own:
            raise SettingsError(
                f"{checkpoint} was trained with other {part}: delete it or use another folder"
            )
    network.load_state_dict(saved["weights"])
    if "optimizer" in saved:  # a finished run keeps none
        optimizer.load_state_dict(saved["optimizer"])
    position = Position(*saved["position"])
    log.info("resuming %s at epoch %d, batch %d", checkpoint, position.epoch + 1, position.batch)
    return position
