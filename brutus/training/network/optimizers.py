"""Which optimizer trains each of a network's weights, and at what rate."""

import re
from collections import defaultdict

import torch
from torch import Tensor, optim

from brutus.core.settings.parsing import NetworkSettings, StudentSettings
from brutus.training.network.hardware import autocast
from brutus.training.network.network import Network

_WEIGHT_DECAY = 0.01
_PIECE_RATE = 0.25  # of the encoder's, since Adam moves a rare piece far each time that it is seen
_MUON_DECAY, _MUON_MOMENTUM = 0.1, 0.95
_NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315


def make_optimizers(network: Network, settings: NetworkSettings) -> dict[str, optim.Optimizer]:
    """By the names that their states have in a checkpoint."""
    uses_muon = isinstance(settings, StudentSettings) and settings.muon
    matrices: dict[float, list[Tensor]] = defaultdict(list)
    others: dict[float, list[Tensor]] = defaultdict(list)
    top = len(network.encoder.layers) - 1
    for name, weights in network.named_parameters():
        rate, by_rate = settings.head_rate, others
        if name.startswith("encoder.") and not name.endswith("distance_bias"):
            layer = re.match(r"encoder\.layers\.(\d+)", name)
            depth = top - int(layer[1] if layer else 0)
            rate = settings.encoder_rate * settings.rate_decay**depth
            rate *= _PIECE_RATE if name == "encoder.pieces.weight" else 1
            by_rate = matrices if uses_muon and layer and weights.ndim == 2 else others
        if weights.requires_grad:
            by_rate[rate].append(weights)
    optimizers: dict[str, optim.Optimizer] = {
        "optimizer": optim.AdamW(
            _groups(others), betas=(0.9, 0.98), eps=1e-7, weight_decay=_WEIGHT_DECAY, fused=True
        )
    }
    if matrices:
        optimizers["muon"] = _Muon(_groups(matrices), {})
    return optimizers


def _groups(by_rate: dict[float, list[Tensor]]) -> list[dict[str, object]]:
    return [{"params": weights, "lr": rate} for rate, weights in by_rate.items()]


class _Muon(optim.Optimizer):
    """Steps along the orthogonalised momentum (Jordan and others, 2024), as far as AdamW would.

    Torch's own always multiplies in bf16, which is 20 times slower where a processor lacks that.
    """

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            by_shape = defaultdict(list)
            for weights in group["params"]:
                by_shape[weights.shape].append(weights)
            for shape, own in by_shape.items():
                gradients = torch.stack([weights.grad for weights in own])
                momentum = self.state[own[0]].setdefault("momentum", torch.zeros_like(gradients))
                momentum.lerp_(gradients, 1 - _MUON_MOMENTUM)
                steps = _orthogonalised(gradients.lerp_(momentum, _MUON_MOMENTUM))
                steps = steps * (0.2 * max(shape) ** 0.5 * group["lr"])
                for weights, step in zip(own, steps, strict=True):
                    weights.mul_(1 - _MUON_DECAY * group["lr"]).sub_(step)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """With each singular value near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    a, b, c = _NEWTON_SCHULZ
    with autocast():
        for _ in range(5):
            gram = matrices @ matrices.mT
            factor = gram.baddbmm(gram, gram, beta=b, alpha=c)
            matrices = matrices.baddbmm(factor, matrices, beta=a)
    return matrices.float()
