"""A teacher's distributions as targets for a student, and their storage.

Each distribution keeps its likeliest labels, with probabilities in a byte.
"""

import io
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import torch
from torch import Tensor

from brutus.model.inflection import positive, singular, verb_stems
from brutus.training.network.data.examples import PREDICATE_HEADS
from brutus.training.network.data.targets import Senses
from brutus.training.network.losses import (
    BINARY_HEADS,
    STUDENT_WEIGHTS,
    Pairs,
    binary_loss,
    head_logits,
)
from brutus.training.network.network import Network, WordScores

SOFTENING = 1.3  # a teacher is too sure of itself by about this factor
_KEPT = 5  # labels of each distribution
# The log-odds from which a predicate's roles are taught, and a bracket's label.
_LIKELY_PREDICATE, _LIKELY_BRACKET = -2.0, -1.0
_CERTAIN = 255

SoftTargets = dict[str, np.ndarray]  # for sentences of one length


class StoredBatch(NamedTuple):
    shard: Path
    name: str

    def read(self) -> SoftTargets:
        with ZipFile(self.shard) as shard, np.load(io.BytesIO(shard.read(self.name))) as arrays:
            return dict(arrays)


def write_shard(path: Path, batches: Iterable[SoftTargets]) -> None:
    """A zip file, so that training can read any one batch without the others."""
    unfinished = path.with_suffix(".unfinished")
    with ZipFile(unfinished, "w", ZIP_DEFLATED) as shard:
        for number, batch in enumerate(batches):
            np.savez(stream := io.BytesIO(), allow_pickle=False, **batch)
            shard.writestr(f"{number}.npz", stream.getvalue())
    unfinished.replace(path)


def list_batches(path: Path) -> list[StoredBatch]:
    with ZipFile(path) as shard:
        return [StoredBatch(path, name) for name in shard.namelist()]


@torch.no_grad()
def soft_targets(
    teacher: Network,
    senses: Senses,
    inputs: Tensor,
    words: Sequence[Sequence[str]],
    predicate_heads: Iterable[str] = tuple(PREDICATE_HEADS.values()),
) -> SoftTargets:
    """Roles and rolesets are given for the words that any of `predicate_heads` finds likely."""
    scores: WordScores = teacher(inputs)
    is_predicate = torch.zeros_like(scores.verbs, dtype=torch.bool)
    for head in predicate_heads:
        is_predicate |= getattr(scores, head) > _LIKELY_PREDICATE
    predicates = is_predicate.nonzero().tolist()
    places = {
        "bracket_places": (scores.spans > _LIKELY_BRACKET).triu().nonzero().cpu().numpy(),
        "heads": scores.arcs.argmax(2).cpu().numpy(),
        "predicates": np.array(predicates).reshape(-1, 2),
        "candidates": senses.candidates([_lemmas(words[row][word]) for row, word in predicates]),
    }
    targets = {name: array.astype(np.int32) for name, array in places.items()}
    for head, logits in head_logits(teacher, scores, _pairs(targets, inputs.device)).items():
        if head in BINARY_HEADS:
            shares = (logits / SOFTENING).sigmoid()
            shares = shares.triu() if head == "spans" else shares
        else:
            logits, labels = logits.topk(min(_KEPT, logits.shape[-1]))
            shares = (logits / SOFTENING).softmax(-1)
            labels *= shares * _CERTAIN > 0.5  # zeros compress well
            targets[f"{head}.labels"] = labels.cpu().numpy().astype(np.int16)
        targets[head] = (shares * _CERTAIN).round().byte().cpu().numpy()
    return targets | {"words": np.array(words)}


def distillation_loss(
    student: Network, scores: WordScores, targets: SoftTargets, heads: Collection[str] | None = None
) -> Tensor:
    """The cross-entropy of the student's `heads`, by default all, against the teacher's."""
    device = scores.verbs.device
    total = torch.zeros((), device=device)
    for head, logits in head_logits(student, scores, _pairs(targets, device)).items():
        if heads is not None and head not in heads:
            continue
        shares = torch.tensor(targets[head], device=device) / _CERTAIN
        if head in BINARY_HEADS:
            known = torch.ones_like(logits)
            loss = binary_loss(logits, shares, known.triu() if head == "spans" else known)
        else:
            labels = torch.tensor(targets[f"{head}.labels"], device=device).long()
            loss = -(logits.log_softmax(-1).gather(-1, labels) * shares).sum()
        total = total + loss * STUDENT_WEIGHTS.get(head, 1.0)
    return total


def _pairs(targets: SoftTargets, device: torch.device) -> Pairs:
    brackets, heads, predicates, candidates = (
        torch.tensor(targets[name], device=device).long()
        for name in ("bracket_places", "heads", "predicates", "candidates")
    )
    lengths = torch.full_like(heads[:, 0], heads.shape[1])
    return Pairs(lengths, brackets.unbind(1), heads, predicates.unbind(1), candidates)


def _lemmas(word: str) -> list[str]:
    """Every lemma that the word might have."""
    word = word.lower()
    return [word, singular(word), positive(word), *verb_stems(word)]
