"""Transformer layers."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from brutus.training.network.pretrained import Pretrained, Shape

REACH = 16  # attention tells distances apart up to this
BOUND = 8.0  # on what a bounded layer multiplies, so that fixed int8 scales lose nothing


def distances(sources: Tensor, targets: Tensor, reach: int) -> Tensor:
    """[sources, targets]: each signed distance, capped at `reach`, as an index from 0."""
    return (targets[None, :] - sources[:, None]).clamp(-reach, reach) + reach


def one_hot_distances(place: Tensor) -> Tensor:
    """[distances, pairs]. Multiplying by this is several times faster than indexing."""
    each = torch.arange(2 * REACH + 1, device=place.device)[:, None]
    return (distances(place, place, REACH).flatten() == each).float()


class Dropout(nn.Dropout):
    """Draws a byte for each value. Torch draws eight, and on one thread, which slows a CPU."""

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self.p):
            return values
        count, dropped = values.numel(), min(round(256 * self.p), 255)
        draws = values.new_empty(count // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.uint8)[:count].view(values.shape) >= dropped
        return values * kept.to(values.dtype).mul_(256 / (256 - dropped))


class Layer(nn.Module):
    """A BERT layer whose attention also learns a bias for each distance."""

    def __init__(self, shape: Shape, dropout: float) -> None:
        super().__init__()
        width, attended = shape.width, shape.heads * shape.head_width
        self.heads, self.head_width = shape.heads, shape.head_width
        self.query_key_value = nn.Linear(width, 3 * attended)
        self.mix, self.mix_norm = nn.Linear(attended, width), nn.LayerNorm(width, shape.epsilon)
        self.widen = nn.Linear(width, shape.feed_forward)
        self.narrow = nn.Linear(shape.feed_forward, width)
        self.norm, self.dropout = nn.LayerNorm(width, shape.epsilon), Dropout(dropout)
        self.distance_bias = nn.Parameter(torch.zeros(self.heads, 2 * REACH + 1))

    def load_pretrained(self, pretrained: Pretrained, number: int) -> None:
        weights = pretrained.under(f"encoder.layer.{number}.")
        for module, names in {
            self.query_key_value: [f"attention.self.{n}" for n in ("query", "key", "value")],
            self.mix: ["attention.output.dense"],
            self.mix_norm: ["attention.output.LayerNorm"],
            self.widen: ["intermediate.dense"],
            self.narrow: ["output.dense"],
            self.norm: ["output.LayerNorm"],
        }.items():
            module.load_state_dict(
                {p: torch.cat([weights[f"{n}.{p}"] for n in names]) for p in ("weight", "bias")}
            )

    def forward(self, vectors: Tensor, distance: Tensor, padding: Tensor | None = None) -> Tensor:
        """vectors [batch, length, width]; padding [batch, 1, 1, length] is added to attention."""
        bias = (self.distance_bias @ distance).reshape(1, self.heads, -1, vectors.shape[1])
        attended = self._attend(vectors, bias if padding is None else bias + padding)
        vectors = self.mix_norm(vectors + self.dropout(self.mix(attended)))
        return self.norm(vectors + self.dropout(self.narrow(self._units(vectors))))

    def _attend(self, vectors: Tensor, bias: Tensor) -> Tensor:
        split = self.query_key_value(vectors).unflatten(2, (3, self.heads, self.head_width))
        query, key, value = split.permute(2, 0, 3, 1, 4).unbind(0)
        scores = query @ key.transpose(2, 3) * self.head_width**-0.5 + bias
        return (scores.softmax(3) @ value).transpose(1, 2).flatten(2)

    def _units(self, vectors: Tensor) -> Tensor:
        return functional.gelu(self.widen(vectors))


class BoundedLayer(Layer):
    """Clips what it multiplies, so that it can be quantized with fixed scales."""

    def __init__(self, shape: Shape, dropout: float, activation: str) -> None:
        super().__init__(shape, dropout)
        self.activation = activation

    def _attend(self, vectors: Tensor, bias: Tensor) -> Tensor:
        return super()._attend(_bounded(vectors), bias)

    def _units(self, vectors: Tensor) -> Tensor:
        if self.activation == "relu":
            return functional.hardtanh(self.widen(_bounded(vectors)), 0.0, BOUND)
        return _bounded(super()._units(_bounded(vectors)))


def _bounded(values: Tensor) -> Tensor:
    return functional.hardtanh(values, -BOUND, BOUND)
