"""How the parser's network is trained."""

from typing import Annotated

from msgspec import Meta

from brutus.core.settings.fitting import Count, FitSettings
from brutus.core.settings.loading import Settings

Positive = Annotated[float, Meta(gt=0)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Size = Annotated[int, Meta(ge=0)]


class NetworkSettings(Settings, frozen=True):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"  # a BERT or RoBERTa, by name or folder
    layers: Count | None = None  # keep only the encoder's first layers
    epochs: Positive = 10
    batch_words: Count = 600
    encoder_rate: Positive = 2.5e-4
    head_rate: Positive = 2e-3
    dropout: Share = 0.1
    seed: int = 0


class ParserSettings(NetworkSettings, frozen=True):
    frozen_layers: Size = 0  # first layers left as they are, for speed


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


class TeacherSettings(ParserSettings, frozen=True):
    encoder: str = "FacebookAI/roberta-base"
    layers: Count | None = 9
    frozen_layers: Size = 3
    epochs: Positive = 1
    batch_words: Count = 400
    encoder_rate: Positive = 1e-4
    head_rate: Positive = 1.5e-3
    dropout: Share = 0.05


class StudentSettings(NetworkSettings, frozen=True):
    feed_forward: Count = 768  # how many of each layer's feed-forward units are kept
    epochs: Positive = 3
    batch_words: Count = 700
    encoder_rate: Positive = 2.6e-4
    head_rate: Positive = 1e-3
    dropout: Share = 0.0


class NewsSettings(Settings, frozen=True):
    """The stages of the `news` model, sized for two cores."""

    teacher: TeacherSettings = TeacherSettings()
    student: StudentSettings = StudentSettings()
    final_epochs: Positive = 0.6
    fitting: FitSettings = FitSettings()
