"""The training loop, which resumes where it stopped."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import msgspec
import torch
from torch import Tensor

from brutus.core.errors import SettingsError
from brutus.core.settings.parsing import NetworkSettings
from brutus.training.network.checkpoints import describe, read_checkpoint, save_checkpoint
from brutus.training.network.hardware import DEVICE, autocast, prepared_ahead, side_by_side
from brutus.training.network.network import Network
from brutus.training.network.optimizers import make_optimizers

WARM_UP = 0.04
SECONDS_BETWEEN_CHECKPOINTS = 300

log = logging.getLogger(__name__)


class Position(NamedTuple):
    """How far a run has come."""

    epoch: int = 0
    batch: int = 0
    cpu_seconds: float = 0.0


class _Step[Batch](NamedTuple):
    epoch: int
    next_batch: int
    done: float  # the share of the whole run
    batches: Sequence[Batch]


def train[Batch, Arrays](
    network: Network,
    settings: NetworkSettings,
    *,
    batches: Callable[[int], Sequence[Batch]],
    arrays: Callable[[Batch], Arrays],
    loss: Callable[[Arrays], Tensor],
    data: str,
    checkpoint: Path,
    report: Callable[[Network], object] | None = None,
    paired: bool = False,
) -> None:
    """Leave the trained network in `checkpoint`, going on from it if it is there.

    `batches` gives an epoch's batches, the same whenever it is asked, and `data` identifies their
    source. Both it and `arrays` may run in other processes. What `report` returns is logged at
    an epoch's first checkpoint. If `paired`, a step learns from two batches, side by side. Their
    gradients have one sum, whichever is ready first.
    """
    optimizers = make_optimizers(network.to(DEVICE), settings)
    rates = [group["lr"] for one in optimizers.values() for group in one.param_groups]
    start, per_step = Position(), 1 + paired
    if checkpoint.exists():
        start = _resume(checkpoint, settings, data, network, optimizers)
    groups = [group for one in optimizers.values() for group in one.param_groups]  # as resumed
    learning = [weights for group in groups for weights in group["params"]]
    began, saved_at, recent = time.process_time(), time.monotonic(), list[float]()

    def save(epoch: int, batch: int, **state: Any) -> None:
        position = epoch, batch, start.cpu_seconds + time.process_time() - began
        save_checkpoint(
            checkpoint, position=position, data=data, **describe(network, settings), **state
        )

    def backward(batch: Arrays) -> float:
        with autocast():
            mean = loss(batch) / settings.batch_words
        (mean / per_step).backward()
        return float(mean.detach())

    steps = prepared_ahead(
        lambda step: _Step(*step[:3], list(map(arrays, step.batches))),
        partial(_steps, batches, settings.epochs, start, per_step),
    )
    reported = start.epoch
    network.train()
    # Dropout draws from one generator, so its batches must take turns.
    with side_by_side(1 if settings.dropout else per_step) as each:
        for epoch, next_batch, done, own in steps:
            for group, rate in zip(groups, rates, strict=True):
                group["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            # A resumed run draws what an unbroken one would.
            torch.manual_seed(hash((settings.seed, epoch, next_batch)) % 2**32)
            network.zero_grad()
            recent += each(backward, own)
            torch.nn.utils.clip_grad_norm_(learning, 2.0, error_if_nonfinite=True, foreach=True)
            for optimizer in optimizers.values():
                optimizer.step()
            if time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
                save(epoch, next_batch, **{name: x.state_dict() for name, x in optimizers.items()})
                log.info("%.1f%% (epoch %d): loss %.3f", 100 * done, epoch + 1, fmean(recent))
                if report and epoch > reported:
                    log.info("%s", report(network.eval()))
                    network.train()
                saved_at, recent, reported = time.monotonic(), [], epoch
    save(math.ceil(settings.epochs), 0)


def _steps[Batch](
    batches: Callable[[int], Sequence[Batch]], epochs: float, start: Position, per_step: int
) -> Iterator[_Step[Batch]]:
    for epoch in range(start.epoch, math.ceil(epochs)):
        own = batches(epoch)
        for first in range(start.batch if epoch == start.epoch else 0, len(own), per_step):
            if (done := (epoch + (first + 0.5) / len(own)) / epochs) < 1:
                yield _Step(epoch, first + per_step, done, own[first : first + per_step])


def _resume(
    checkpoint: Path,
    settings: NetworkSettings,
    data: str,
    network: Network,
    optimizers: Mapping[str, torch.optim.Optimizer],
) -> Position:
    saved = read_checkpoint(checkpoint)
    for part, own in ("settings", msgspec.to_builtins(settings)), ("data", data):
        if saved[part] != own:
            raise SettingsError(
                f"{checkpoint} was trained with other {part}: delete it or use another folder"
            )
    network.load_state_dict(saved["weights"])
    for name in optimizers.keys() & saved:  # a finished run keeps none
        optimizers[name].load_state_dict(saved[name])
    position = Position(*saved["position"])
    log.info("resuming %s at epoch %d, batch %d", checkpoint, position.epoch + 1, position.batch)
    return position
