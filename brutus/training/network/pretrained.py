"""A pretrained BERT or RoBERTa: its files, and its weights by part."""

import json
from functools import cache
from pathlib import Path

from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from torch import Tensor

from brutus.core.errors import ModelError


@cache
def pretrained_folder(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    files = ["config.json", "model.safetensors", "tokenizer.json"]
    try:
        return Path(snapshot_download(name, allow_patterns=files))
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot fetch the model {name} from Hugging Face: {error}") from error


def tokenizer_file(name: str) -> Path:
    return pretrained_folder(name) / "tokenizer.json"


class Pretrained:
    def __init__(self, name: str) -> None:
        config = json.loads((pretrained_folder(name) / "config.json").read_bytes())
        self._weights = load_file(pretrained_folder(name) / "model.safetensors")
        self.width, self.epsilon = config["hidden_size"], config["layer_norm_eps"]
        self.layers, self.heads = config["num_hidden_layers"], config["num_attention_heads"]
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
