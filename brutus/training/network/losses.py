"""What the network is trained to lower: one loss per head, each summed over the batch."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from brutus.training.network.network import Network, WordScores
from brutus.training.network.targets import UNKNOWN

WEIGHTS = {"tags": 0.5, "lemma_rules": 0.3, "brackets": 0.5, "relations": 0.5, "spans": 0.7}
STUDENT_WEIGHTS = WEIGHTS | {"supertags": 0.7, "rolesets": 2.0, "role_tags": 2.0}
SOFTENING = 1.3  # a teacher is too sure of itself by about this factor
IMPOSSIBLE = -1e4
_YES_OR_NO = ("verbs", "spans")


class Questions(NamedTuple):
    """Where the heads that label pairs are asked."""

    lengths: Tensor  # [batch]
    brackets: tuple[Tensor, ...]  # the row, first word and last word of each
    heads: Tensor  # [batch, words], where 0 is the root
    verbs: tuple[Tensor, ...]  # the row and word of each
    rivals: Tensor  # [verbs, rolesets], whether the roleset is one of the verb's


def head_logits(network: Network, scores: WordScores, asked: Questions) -> dict[str, Tensor]:
    place = torch.arange(scores.arcs.shape[2], device=scores.arcs.device)
    row, first, last = asked.brackets
    brackets = scores.bracket_starts[row, first] + scores.bracket_ends[row, last]
    heads = asked.heads[:, :, None].expand_as(scores.dependents)
    logits = {
        **{head: getattr(scores, head) for head in ("tags", "lemma_rules", "supertags")},
        **{head: getattr(scores, head) for head in _YES_OR_NO},
        "arcs": scores.arcs.masked_fill(place > asked.lengths[:, None, None], IMPOSSIBLE),
        "brackets": network.brackets(brackets.relu()),
        "relations": network.relations(
            (scores.dependents + scores.governors.gather(1, heads)).relu()
        ),
    }
    row, verb = asked.verbs
    if len(verb):
        rolesets = scores.senses[row, verb] @ network.rolesets.weight.T
        logits["rolesets"] = rolesets.masked_fill(~asked.rivals, IMPOSSIBLE)
        words, verbs = scores.role_vectors.index_select(0, row), scores.role_vectors[row, verb]
        logits["role_tags"] = network.roles(words, verbs, verb)
    return logits


def treebank_loss(
    network: Network, batch: dict[str, np.ndarray], verb_of_roleset: Tensor
) -> Tensor:
    targets = {
        name: torch.tensor(array, device=verb_of_roleset.device) for name, array in batch.items()
    }
    asked = Questions(
        targets["lengths"],
        torch.where(targets["brackets"] != UNKNOWN),
        targets["arcs"].clamp(min=0),
        targets["verb_places"].unbind(1),
        verb_of_roleset[targets["rolesets"], None] == verb_of_roleset,
    )
    answers = targets | {"brackets": targets["brackets"][asked.brackets]}
    losses = []
    for head, logits in head_logits(network, network(targets["inputs"]), asked).items():
        if head in _YES_OR_NO:
            loss = _yes_or_no(logits, answers[head].float(), answers[head] != UNKNOWN)
        else:
            loss = functional.cross_entropy(
                logits.flatten(0, -2),
                answers[head].flatten(),
                ignore_index=UNKNOWN,
                reduction="sum",
            )
        losses.append(loss * WEIGHTS.get(head, 1.0))
    return torch.stack(losses).sum()


def student_loss(own: dict[str, Tensor], teachers: dict[str, Tensor]) -> Tensor:
    """How far each head's distributions are from the teacher's, given both `head_logits`."""
    losses = []
    for head, logits in own.items():
        softened = teachers[head] / SOFTENING
        if head in _YES_OR_NO:
            asked = torch.ones_like(logits).triu() if head == "spans" else torch.ones_like(logits)
            loss = _yes_or_no(logits, softened.sigmoid(), asked)
        else:
            loss = functional.kl_div(logits.log_softmax(-1), softened.softmax(-1), reduction="sum")
        losses.append(loss * STUDENT_WEIGHTS.get(head, 1.0))
    return torch.stack(losses).sum()


def _yes_or_no(logits: Tensor, answers: Tensor, asked: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits, answers, asked.float(), reduction="sum"
    )
