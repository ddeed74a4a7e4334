"""Structured pruning of a student: its attention heads, feed-forward units and width.

Each part is ranked by how much the loss would change without it, to first order
(Molchanov and others, 2019).
"""

from collections import defaultdict
from collections.abc import Iterable

import msgspec
import torch
from torch import Tensor, nn

from brutus.core.settings.parsing import StudentSettings
from brutus.training.network.network import Network
from brutus.training.network.pretrained import Pretrained

_PRUNED = {"width": 32, "heads": 1, "feed_forward": 32}  # a size is cut by multiples of this


def shrinking_shapes(settings: StudentSettings, steps: int) -> list[StudentSettings]:
    """The pretrained encoder's own shape, and then `steps` smaller ones down to the student's."""
    full = Pretrained(settings.encoder).shape

    def size(name: str, step: int) -> int:
        last = min(getattr(settings, name), first := getattr(full, name))
        spare = (first - last) * (steps - step) // steps
        return int(first if step == 0 else last + spare // _PRUNED[name] * _PRUNED[name])

    return [
        msgspec.structs.replace(
            settings, head_width=full.head_width, **{name: size(name, step) for name in _PRUNED}
        )
        for step in range(steps + 1)
    ]


def pruned(network: Network, settings: StudentSettings, losses: Iterable[Tensor]) -> Network:
    """A network of the smaller shape in `settings`, with the parts that `losses` depend on most."""
    importance = _importance(network, losses)
    width = _best(importance["width"], settings.width)
    weights = {}
    for name, values in network.state_dict().items():
        if name.startswith("encoder.") and not name.startswith("encoder.layers."):
            values = values[..., width]
        elif name.removesuffix(".weight") in Network.ENCODER_READERS:
            values = values[:, width]
        weights[name] = values
    for number, layer in enumerate(network.encoder.layers):
        heads = _best(importance[f"heads {number}"], settings.heads)
        units = _best(importance[f"units {number}"], settings.feed_forward)
        columns = torch.arange(layer.mix.in_features, device=heads.device)
        attended = columns.view(layer.heads, -1)[heads].flatten()
        projected = torch.cat([attended + part * len(columns) for part in range(3)])
        prefix = f"encoder.layers.{number}."
        weights[f"{prefix}distance_bias"] = layer.distance_bias[heads]
        for module, (outputs, inputs) in {
            "query_key_value": (projected, width),
            "mix": (width, attended),
            "widen": (units, width),
            "narrow": (width, units),
            "mix_norm": (width, None),
            "norm": (width, None),
        }.items():
            weight, bias = f"{prefix}{module}.weight", f"{prefix}{module}.bias"
            weights[weight], weights[bias] = weights[weight][outputs], weights[bias][outputs]
            if inputs is not None:
                weights[weight] = weights[weight][:, inputs]
    smaller = Network(network.vocabulary, settings)
    smaller.load_state_dict(weights)
    return smaller


def _importance(network: Network, losses: Iterable[Tensor]) -> dict[str, Tensor]:
    def effect(weights: Tensor) -> Tensor:
        return weights.detach() * weights.grad

    importance: dict[str, Tensor] = defaultdict(lambda: torch.tensor(0.0))
    norms = [module for module in network.encoder.modules() if isinstance(module, nn.LayerNorm)]
    for loss in losses:
        network.zero_grad()
        loss.backward()
        effects = [("width", effect(norm.weight) + effect(norm.bias)) for norm in norms]
        for number, layer in enumerate(network.encoder.layers):
            heads = effect(layer.mix.weight).sum(0).view(layer.heads, -1).sum(1)
            effects += [(f"heads {number}", heads)]
            effects += [(f"units {number}", effect(layer.narrow.weight).sum(0))]
        for part, change in effects:
            importance[part] = importance[part] + change.square()
    return importance


def _best(importance: Tensor, count: int) -> Tensor:
    return importance.topk(count).indices.sort().values
