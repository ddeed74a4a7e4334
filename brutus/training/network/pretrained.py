"""A pretrained model's files, and a BERT's or RoBERTa's weights by part."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from torch import Tensor

from brutus.core.errors import ModelError

_FILES = ["config.json", "model.safetensors", "tokenizer.json"]


@cache
def pretrained_folder(name: str) -> Path:
    """`name` is a folder, or a model on Hugging Face, which `@REVISION` may follow."""
    if Path(name).is_dir():
        return Path(name)
    try:
        model, _, revision = name.partition("@")
        return Path(snapshot_download(model, revision=revision or None, allow_patterns=_FILES))
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot fetch the model {name} from Hugging Face: {error}") from error


def pretrained_files(name: str) -> list[Path]:
    return [pretrained_folder(name) / file for file in _FILES]


def tokenizer_file(name: str) -> Path:
    return pretrained_folder(name) / "tokenizer.json"


class Shape(NamedTuple):
    """Of a transformer layer."""

    width: int
    heads: int
    head_width: int
    feed_forward: int
    epsilon: float = 1e-12


class Pretrained:
    def __init__(self, name: str) -> None:
        config = json.loads((pretrained_folder(name) / "config.json").read_bytes())
        self._weights = load_file(pretrained_folder(name) / "model.safetensors")
        width, heads = config["hidden_size"], config["num_attention_heads"]
        units, epsilon = config["intermediate_size"], config["layer_norm_eps"]
        self.shape = Shape(width, heads, width // heads, units, epsilon)
        self.layers = config["num_hidden_layers"]
        tables = self.under("embeddings.")
        first_position = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
        positions = tables["position_embeddings.weight"][first_position:]
        self.positions = positions + tables["token_type_embeddings.weight"][0]
        self.pieces = tables["word_embeddings.weight"]

    def under(self, prefix: str) -> dict[str, Tensor]:
        return {
            name.partition(prefix)[2].replace("gamma", "weight").replace("beta", "bias"): value
            for name, value in self._weights.items()
            if prefix in name
        }
