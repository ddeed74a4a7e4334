"""What the network is trained to lower: one loss per head, each summed over the batch."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from brutus.training.network.data.examples import PREDICATE_HEADS
from brutus.training.network.data.targets import OUTSIDE_OR_OTHER, UNKNOWN
from brutus.training.network.network import Network, WordScores

WEIGHTS = {"tags": 0.5, "brackets": 0.5, "relations": 0.5, "spans": 0.7}
STUDENT_WEIGHTS = WEIGHTS | {"supertags": 0.7, "rolesets": 2.0, "role_tags": 2.0}
IMPOSSIBLE = -1e4
BINARY_HEADS = (*PREDICATE_HEADS.values(), "spans")


class Pairs(NamedTuple):
    """The spans, arcs and predicates whose labels are wanted."""

    lengths: Tensor  # [batch]
    brackets: tuple[Tensor, ...]  # the row, first word and last word of each
    heads: Tensor  # [batch, words], where 0 is the root
    predicates: tuple[Tensor, ...]  # the row and word of each
    candidates: Tensor  # [predicates, most], the rolesets that each may have, padded with `UNKNOWN`


def head_logits(network: Network, scores: WordScores, pairs: Pairs) -> dict[str, Tensor]:
    place = torch.arange(scores.arcs.shape[2], device=scores.arcs.device)
    row, first, last = pairs.brackets
    brackets = scores.bracket_starts[row, first] + scores.bracket_ends[row, last]
    heads = pairs.heads[:, :, None].expand_as(scores.dependents)
    word_heads = ("tags", "supertags", "entity_tags", *BINARY_HEADS)
    logits = {
        **{head: getattr(scores, head) for head in word_heads},
        "arcs": scores.arcs.masked_fill(place > pairs.lengths[:, None, None], IMPOSSIBLE),
        "brackets": network.brackets(brackets.relu()),
        "relations": network.relations(
            (scores.dependents + scores.governors.gather(1, heads)).relu()
        ),
    }
    row, word = pairs.predicates
    if len(word):
        rolesets = network.rolesets(pairs.candidates.clamp(min=0)) * scores.senses[row, word, None]
        logits["rolesets"] = rolesets.sum(2).masked_fill(pairs.candidates == UNKNOWN, IMPOSSIBLE)
        logits["role_tags"] = network.roles(scores.role_vectors, row, word)
    return {head: values.float() for head, values in logits.items()}


def treebank_loss(
    network: Network,
    scores: WordScores,
    batch: dict[str, np.ndarray],
    weights: Mapping[str, float] = WEIGHTS,
) -> Tensor:
    device = scores.verbs.device
    targets = {name: torch.tensor(array, device=device) for name, array in batch.items()}
    pairs = Pairs(
        targets["lengths"],
        torch.where(targets["brackets"] != UNKNOWN),
        targets["arcs"].clamp(min=0),
        targets["predicates"].unbind(1),
        targets["candidates"],
    )
    targets["brackets"] = targets["brackets"][pairs.brackets]
    losses = []
    for head, logits in head_logits(network, scores, pairs).items():
        answers = targets[head]
        if head in BINARY_HEADS:
            loss = binary_loss(logits, answers.float(), answers != UNKNOWN)
        else:
            known = answers.flatten().clamp(min=UNKNOWN)
            loss = functional.cross_entropy(
                logits.flatten(0, -2), known, ignore_index=UNKNOWN, reduction="sum"
            )
        if head == "entity_tags":  # its first three tags are O, B-other and I-other
            loss -= logits[answers == OUTSIDE_OR_OTHER].log_softmax(1)[:, :3].logsumexp(1).sum()
        losses.append(loss * weights.get(head, 1.0))
    return torch.stack(losses).sum()


def binary_loss(logits: Tensor, answers: Tensor, known: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits, answers, known.float(), reduction="sum"
    )
