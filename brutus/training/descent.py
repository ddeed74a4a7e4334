"""The network's training loop. It uses a GPU when there is one, and resumes where it stopped."""

import math
import random
import time
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import msgspec
import torch
from tqdm import tqdm

from brutus.core.errors import BrutusError, SettingsError
from brutus.core.settings.parsing import ParserSettings
from brutus.parser.inputs import MAX_WORDS, PieceReader
from brutus.training.checkpoints import inherit, read_checkpoint, save_checkpoint
from brutus.training.encoder import pretrained_folder
from brutus.training.lessons import Lesson, Targets, collect_vocabulary, group_by_length
from brutus.training.losses import head_losses
from brutus.training.network import Network

WARM_UP = 0.04
SECONDS_BETWEEN_CHECKPOINTS = 300


def train_network(
    lessons: Sequence[Lesson],
    settings: ParserSettings,
    checkpoint: Path,
    parents: Sequence[Path] = (),
) -> None:
    """Leave a trained network in `checkpoint`, starting from `parents` if there are any."""
    lessons = [
        lesson
        for lesson in lessons
        if 0 < len(lesson.sentence.words) <= MAX_WORDS and all(lesson.sentence.words)
    ]
    if not lessons:
        raise BrutusError("the parser learns from sentences with words, and there are none")
    torch.manual_seed(settings.seed)
    vocabulary = collect_vocabulary(lesson.sentence for lesson in lessons)
    batches = _schedule(lessons, settings)
    network = Network(vocabulary, settings)
    if parents:
        inherit(network, vocabulary, parents)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    optimizer = _optimizer(network.to(device), settings)
    rates = [group["lr"] for group in optimizer.param_groups]
    recipe = {
        "settings": msgspec.to_builtins(settings),
        "vocabulary": msgspec.to_builtins(vocabulary),
        "data": sha256(msgspec.msgpack.encode(lessons)).hexdigest(),
    }
    done = _resume(checkpoint, recipe, network, optimizer) if checkpoint.exists() else 0

    reader = PieceReader(pretrained_folder(settings.encoder) / "tokenizer.json")
    targets, saved_at, recent = Targets(vocabulary, reader), time.monotonic(), 0.0
    steps = len(batches)
    progress = tqdm(range(done, steps), checkpoint.stem, steps, initial=done, mininterval=5)
    for step in progress:
        share = min((step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps), 1)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * share
        torch.manual_seed(settings.seed + step)  # a resumed run draws what an unbroken one would
        batch = targets.of(batches[step], random.Random(settings.seed + step))
        losses = head_losses(network, {name: value.to(device) for name, value in batch.items()})
        loss = torch.stack(list(losses.values())).sum() / settings.batch_words
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimizer.step()
        recent += (loss.item() - recent) * max(0.02, 1 / (step - done + 1))
        progress.set_postfix(loss=f"{recent:.3f}", refresh=False)
        if step + 1 == steps or time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
            state = {"weights": network.state_dict(), "optimizer": optimizer.state_dict()}
            save_checkpoint(checkpoint, step=step + 1, **recipe, **state)
            saved_at = time.monotonic()


def _schedule(lessons: Sequence[Lesson], settings: ParserSettings) -> list[list[Lesson]]:
    rng = random.Random(settings.seed)
    whole = math.ceil(settings.epochs)
    batches = [b for _ in range(whole) for b in group_by_length(lessons, settings.batch_words, rng)]
    return batches[: math.ceil(len(batches) * settings.epochs / whole)]


def _optimizer(network: Network, settings: ParserSettings) -> torch.optim.Optimizer:
    pretrained: list[torch.Tensor] = []
    new: list[torch.Tensor] = []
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
