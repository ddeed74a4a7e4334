"""How the parser's network is trained."""

from typing import Annotated

from msgspec import Meta

from brutus.core.settings.fitting import Count, FitSettings
from brutus.core.settings.loading import Settings

Positive = Annotated[float, Meta(gt=0)]


class ParserSettings(Settings, frozen=True):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"  # a BERT or RoBERTa, by name or folder
    layers: Count | None = None  # keep only the encoder's first layers
    frozen_layers: Annotated[int, Meta(ge=0)] = 0  # first layers left as they are, for speed
    epochs: Positive = 10
    batch_words: Count = 600
    encoder_rate: Positive = 2.5e-4
    head_rate: Positive = 2e-3
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.1
    seed: int = 0


class TrainParserSettings(ParserSettings, frozen=True, kw_only=True):
    input: str
    output: str
    trees: str | None = None
    dependencies: str | None = None
    frames: str | None = None
    work: str | None = None  # for checkpoints; by default beside a local output
    folds: Annotated[int, Meta(ge=2)] = 2
    fitting: FitSettings = FitSettings()
    overwrite: bool = False


class NewsSettings(Settings, frozen=True):
    """The stages of the `news` model, sized for two cores. More epochs and words do better."""

    draft: ParserSettings = ParserSettings(
        epochs=2, batch_words=400, encoder_rate=3e-4, dropout=0.05
    )
    teacher: ParserSettings = ParserSettings(
        encoder="FacebookAI/roberta-base",
        layers=9,
        frozen_layers=3,
        epochs=1,
        batch_words=400,
        encoder_rate=1e-4,
        head_rate=1.5e-3,
        dropout=0.05,
    )
    student: ParserSettings = ParserSettings(epochs=1.5, encoder_rate=3e-4, dropout=0.0)
    final: ParserSettings = ParserSettings(
        epochs=1, encoder_rate=2e-4, head_rate=1e-3, dropout=0.05
    )
    voa_words: Count = 300_000  # how much of the Voice of America sentences the teacher labels
    fitting: FitSettings = FitSettings()
