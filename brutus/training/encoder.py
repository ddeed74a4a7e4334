"""A pretrained BERT or RoBERTa, rebuilt to give one vector per word."""

import json
from functools import cache
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from brutus.core.errors import ModelError
from brutus.core.settings.parsing import ParserSettings
from brutus.parser.inputs import SPELLING_BUCKETS

REACH = 16  # attention tells distances apart up to this


@cache
def pretrained_folder(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    files = ["config.json", "model.safetensors", "tokenizer.json"]
    try:
        return Path(snapshot_download(name, allow_patterns=files))
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot fetch the encoder {name} from Hugging Face: {error}") from error


def distances(sources: Tensor, targets: Tensor, reach: int) -> Tensor:
    """[sources, targets]: each signed distance, capped at `reach`, as an index from 0."""
    return (targets[None, :] - sources[:, None]).clamp(-reach, reach) + reach


class Layer(nn.Module):
    """A BERT layer whose attention also learns a bias for each distance."""

    def __init__(self, weights: dict[str, Tensor], heads: int, epsilon: float, dropout: float):
        super().__init__()
        inner, width = weights["intermediate.dense.weight"].shape
        self.heads, self.head_width = heads, width // heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.mix, self.mix_norm = nn.Linear(width, width), nn.LayerNorm(width, epsilon)
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.norm, self.dropout = nn.LayerNorm(width, epsilon), nn.Dropout(dropout)
        self.distance_bias = nn.Parameter(torch.zeros(heads, 2 * REACH + 1))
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

    def forward(self, vectors: Tensor, distance: Tensor, padding: Tensor | None) -> Tensor:
        """vectors [batch, length, width]; padding [batch, 1, 1, length] is added to attention."""
        split = self.query_key_value(vectors).unflatten(2, (3, self.heads, self.head_width))
        query, key, value = split.permute(2, 0, 3, 1, 4).unbind(0)
        scores = query @ key.transpose(2, 3) * self.head_width**-0.5
        scores = scores + (self.distance_bias @ distance).reshape(self.heads, -1, vectors.shape[1])
        if padding is not None:
            scores = scores + padding
        attended = (scores.softmax(3) @ value).transpose(1, 2).flatten(2)
        vectors = self.mix_norm(vectors + self.dropout(self.mix(attended)))
        change = self.narrow(functional.gelu(self.widen(vectors)))
        return self.norm(vectors + self.dropout(change))


class Encoder(nn.Module):
    """Pieces are averaged into words early on, so that the later layers have less to do."""

    def __init__(self, settings: ParserSettings) -> None:
        super().__init__()
        folder, dropout = pretrained_folder(settings.encoder), settings.dropout
        config = json.loads((folder / "config.json").read_bytes())
        weights = load_file(folder / "model.safetensors")

        def under(prefix: str) -> dict[str, Tensor]:
            return {
                name.partition(prefix)[2].replace("gamma", "weight").replace("beta", "bias"): value
                for name, value in weights.items()
                if prefix in name
            }

        self.width, epsilon = config["hidden_size"], config["layer_norm_eps"]
        tables = under("embeddings.")
        first_position = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
        positions = tables["position_embeddings.weight"][first_position:]
        # Frozen: training sees few of the pieces, and the rest must stay in step with them.
        self.pieces = nn.Embedding.from_pretrained(tables["word_embeddings.weight"])
        self.positions = nn.Embedding.from_pretrained(
            positions + tables["token_type_embeddings.weight"][0]
        )
        self.spellings = nn.Embedding.from_pretrained(
            torch.zeros(SPELLING_BUCKETS, self.width), freeze=False
        )
        self.norm, self.dropout = nn.LayerNorm(self.width, epsilon), nn.Dropout(dropout)
        self.norm.load_state_dict(under("embeddings.LayerNorm."))
        self.layers = nn.ModuleList(
            Layer(under(f"encoder.layer.{n}."), config["num_attention_heads"], epsilon, dropout)
            for n in range(settings.layers or config["num_hidden_layers"])
        )
        self.piece_layers = max(1, settings.frozen_layers)
        if settings.frozen_layers:
            for module in (self.spellings, self.norm, *self.layers[: settings.frozen_layers]):
                module.requires_grad_(False)

    def forward(self, rows: Tensor, padded: bool = True) -> Tensor:
        """From `PieceReader` rows [batch, pieces, 4], vectors [batch, words + 2, width].

        Padding has the word number -1.
        """
        piece, shape, suffix, word = (rows[:, :, column] for column in range(4))
        place = torch.arange(rows.shape[1], device=rows.device)
        vectors = self.pieces(piece) + self.positions(place)
        vectors = self.dropout(self.norm(vectors + self.spellings(shape) + self.spellings(suffix)))
        distance, padding = _one_hot_distances(place), _mask(word < 0, padded)
        for layer in self.layers[: self.piece_layers]:
            vectors = layer(vectors, distance, padding)

        place = torch.arange(word.max() + 1, device=rows.device)  # type: ignore[call-overload]
        members = (word[:, None, :] == place[None, :, None]).to(vectors.dtype)
        sizes = members.sum(2, keepdim=True)
        vectors = (members / sizes.clamp(min=1)) @ vectors
        distance, padding = _one_hot_distances(place), _mask(sizes[:, :, 0] == 0, padded)
        for layer in self.layers[self.piece_layers :]:
            vectors = layer(vectors, distance, padding)
        return vectors


def _one_hot_distances(place: Tensor) -> Tensor:
    """[distances, pairs]. Multiplying by this is several times faster than indexing."""
    each = torch.arange(2 * REACH + 1, device=place.device)[:, None]
    return (distances(place, place, REACH).flatten() == each).float()


def _mask(absent: Tensor, padded: bool) -> Tensor | None:
    return absent[:, None, None, :] * -1e4 if padded else None
