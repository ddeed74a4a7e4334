"""Transformer layers that start from pretrained ones."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from brutus.training.network.pretrained import Pretrained

REACH = 16  # attention tells distances apart up to this
BOUND = 8.0  # on what a lean layer multiplies, so that fixed int8 scales lose nothing


def distances(sources: Tensor, targets: Tensor, reach: int) -> Tensor:
    """[sources, targets]: each signed distance, capped at `reach`, as an index from 0."""
    return (targets[None, :] - sources[:, None]).clamp(-reach, reach) + reach


def one_hot_distances(place: Tensor) -> Tensor:
    """[distances, pairs]. Multiplying by this is several times faster than indexing."""
    each = torch.arange(2 * REACH + 1, device=place.device)[:, None]
    return (distances(place, place, REACH).flatten() == each).float()


class Layer(nn.Module):
    """A BERT layer whose attention also learns a bias for each distance."""

    def __init__(self, pretrained: Pretrained, number: int, dropout: float) -> None:
        super().__init__()
        weights, epsilon = pretrained.under(f"encoder.layer.{number}."), pretrained.epsilon
        inner, width = weights["intermediate.dense.weight"].shape
        self.heads, self.head_width = pretrained.heads, width // pretrained.heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.mix, self.mix_norm = nn.Linear(width, width), nn.LayerNorm(width, epsilon)
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.norm, self.dropout = nn.LayerNorm(width, epsilon), nn.Dropout(dropout)
        self.distance_bias = nn.Parameter(torch.zeros(self.heads, 2 * REACH + 1))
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


class LeanLayer(Layer):
    """Keeps the strongest feed-forward units, and bounds its values. It needs long training."""

    def __init__(self, pretrained: Pretrained, number: int, dropout: float, units: int) -> None:
        super().__init__(pretrained, number, dropout)
        widen, narrow = self.widen.state_dict(), self.narrow.state_dict()
        # A unit's typical output for inputs of unit variance, times how far that is passed on.
        output = functional.gelu(widen["bias"] + widen["weight"].norm(dim=1))
        kept = (output * narrow["weight"].norm(dim=0)).argsort(descending=True)[:units]
        self.widen = nn.Linear(pretrained.width, len(kept))
        self.narrow = nn.Linear(len(kept), pretrained.width)
        self.widen.load_state_dict({name: values[kept] for name, values in widen.items()})
        self.narrow.load_state_dict(narrow | {"weight": narrow["weight"][:, kept]})

    def _attend(self, vectors: Tensor, bias: Tensor) -> Tensor:
        return super()._attend(_bounded(vectors), bias)

    def _units(self, vectors: Tensor) -> Tensor:
        return _bounded(super()._units(_bounded(vectors)))


def _bounded(values: Tensor) -> Tensor:
    return functional.hardtanh(values, -BOUND, BOUND)
