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
    rate_decay: Positive = 1.0  # a layer's rate, as a share of that of the layer above
    head_rate: Positive = 2e-3
    dropout: Share = 0.1
    pair_width: Count = 96  # of the vectors that score spans and arcs
    role_width: Count = 128  # of the role tagger
    role_layers: Count = 1  # of its BiLSTM
    seed: int = 0


class ParserSettings(NetworkSettings, frozen=True):
    frozen_layers: Size = 0  # first layers left as they are, for speed
    piece_layers: Count = 1  # first layers that see word pieces; the rest see words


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
    encoder: str = "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b"
    frozen_layers: Size = 2
    piece_layers: Count = 4
    batch_words: Count = 1000
    encoder_rate: Positive = 1e-4
    rate_decay: Positive = 0.9
    head_rate: Positive = 1.2e-3
    pair_width: Count = 192
    role_width: Count = 256
    role_layers: Count = 2


class Passes(Settings, frozen=True):
    """How often the teacher sees each corpus, over all its epochs."""

    ewt: Size = 10
    masc: Size = 6
    frame_examples: Size = 4
    qanom: Size = 2
    masc_entities: Size = 2
    wikigold: Size = 5
    wsj: Size = 3  # this and the rest are skeletons, with other words in each pass
    broadcast: Size = 1
    xinhua: Size = 1
    lorelei: Size = 2
    bolt: Size = 1


class StudentSettings(NetworkSettings, frozen=True):
    feed_forward: Count = 768  # how many of each layer's feed-forward units are kept
    epochs: Positive = 3
    batch_words: Count = 700
    encoder_rate: Positive = 2.6e-4
    head_rate: Positive = 1e-3
    dropout: Share = 0.0


class NewsSettings(Settings, frozen=True):
    """The stages of the `news` model, sized for two cores."""

    passes: Passes = Passes()
    teacher: TeacherSettings = TeacherSettings()
    student: StudentSettings = StudentSettings()
    final_epochs: Positive = 0.6
    fitting: FitSettings = FitSettings()
