"""How the parser's network is trained."""

from brutus.core.settings.loading import Settings


class ParserSettings(Settings, frozen=True):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"  # a BERT or RoBERTa, by name or folder
    layers: int | None = None  # keep only the encoder's first layers
    frozen_layers: int = 0  # leave this many first layers as they are, which trains faster
    epochs: float = 10
    batch_words: int = 600
    encoder_rate: float = 2.5e-4
    head_rate: float = 2e-3
    dropout: float = 0.1
    seed: int = 0
