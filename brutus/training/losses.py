"""What the network is trained to lower: one loss per head, each summed over the batch."""

import torch
from torch import Tensor
from torch.nn import functional

from brutus.training.lessons import UNKNOWN
from brutus.training.network import Network

WEIGHTS = {"tags": 0.5, "lemma_rules": 0.3, "brackets": 0.5, "relations": 0.5, "spans": 0.7}
IMPOSSIBLE = -1e4


def head_losses(network: Network, targets: dict[str, Tensor]) -> dict[str, Tensor]:
    scores = network(targets["rows"])
    lengths = targets["lengths"]
    beyond = torch.arange(scores.arcs.shape[2], device=lengths.device) > lengths[:, None]
    row, first, last = torch.where(targets["brackets"] != UNKNOWN)
    brackets = scores.bracket_starts[row, first] + scores.bracket_ends[row, last]
    heads = targets["arcs"].clamp(min=0)[:, :, None].expand_as(scores.dependents)
    relations = scores.dependents + scores.governors.gather(1, heads)
    losses = {
        "tags": _choice(scores.tags, targets["tags"]),
        "lemma_rules": _choice(scores.lemma_rules, targets["lemma_rules"]),
        "supertags": _choice(scores.supertags, targets["supertags"]),
        "verbs": _yes_or_no(scores.verbs, targets["verbs"]),
        "spans": _yes_or_no(scores.spans, targets["spans"]),
        "arcs": _choice(scores.arcs.masked_fill(beyond[:, None], IMPOSSIBLE), targets["arcs"]),
        "brackets": _choice(
            network.brackets(brackets.relu()), targets["brackets"][row, first, last]
        ),
        "relations": _choice(network.relations(relations.relu()), targets["relations"]),
    }
    if len(targets["verb_places"]):
        row, verb = targets["verb_places"].unbind(1)
        rolesets = scores.senses[row, verb] @ network.rolesets.weight.T
        rolesets = rolesets.masked_fill(~targets["rival_rolesets"], IMPOSSIBLE)
        roles = network.roles(scores.role_vectors[row], scores.role_vectors[row, verb], verb)
        losses["rolesets"] = _choice(rolesets, targets["rolesets"])
        losses["role_tags"] = _choice(roles, targets["role_tags"])
    return {head: loss * WEIGHTS.get(head, 1.0) for head, loss in losses.items()}


def _choice(logits: Tensor, answers: Tensor) -> Tensor:
    return functional.cross_entropy(
        logits.flatten(0, -2), answers.flatten(), ignore_index=UNKNOWN, reduction="sum"
    )


def _yes_or_no(logits: Tensor, answers: Tensor) -> Tensor:
    known = answers != UNKNOWN
    return functional.binary_cross_entropy_with_logits(
        logits[known], answers[known].to(logits.dtype), reduction="sum"
    )
