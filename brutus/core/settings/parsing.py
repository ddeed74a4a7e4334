"""How the parser's network is trained."""

from typing import Annotated, Literal

from msgspec import Meta, field

from brutus.core.propositions import PredicateKinds
from brutus.core.settings.fitting import Count, FitSettings
from brutus.core.settings.loading import Settings

Positive = Annotated[float, Meta(gt=0)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Size = Annotated[int, Meta(ge=0)]


_MINILM = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
# What may differ between two runs that train one network.
RUN_SETTINGS = (
    "epochs",
    "batch_words",
    "encoder_rate",
    "rate_decay",
    "head_rate",
    "dropout",
    "seed",
)


class NetworkSettings(Settings, frozen=True):
    encoder: str = _MINILM  # a BERT or RoBERTa: its folder, or its name and perhaps `@REVISION`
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
    parent: str | None = field(default=None, name="from")  # a model whose parser is fine-tuned
    refit: bool = (
        False  # fit the maxent models anew, even if the parent's have the treebank's roles
    )
    predicates: PredicateKinds = "verbs"  # the kinds that the treebank marks everywhere
    folds: Annotated[int, Meta(ge=2)] = 2
    fitting: FitSettings = FitSettings()
    overwrite: bool = False


class FineTuneSettings(TrainParserSettings, frozen=True, kw_only=True):
    """The defaults under `from`, which fixes the network's shape."""

    epochs: Positive = 5
    encoder_rate: Positive = 3e-5
    head_rate: Positive = 1.5e-4


class TeacherSettings(ParserSettings, frozen=True):
    encoder: str = "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b"
    frozen_layers: Size = 2
    piece_layers: Count = 4
    batch_words: Count = 2000
    encoder_rate: Positive = 1.3e-4
    rate_decay: Positive = 0.9
    head_rate: Positive = 1.5e-3
    pair_width: Count = 192
    role_width: Count = 256
    role_layers: Count = 2


class Passes(Settings, frozen=True):
    """How often the teacher sees each corpus, over all its epochs."""

    ewt: Size = 12
    masc: Size = 8
    frame_examples: Size = 4
    qanom: Size = 3
    masc_entities: Size = 2
    wikigold: Size = 4
    named_text: Size = 2
    wsj: Size = 5  # this and the rest are skeletons, with other words in each pass
    broadcast: Size = 2
    xinhua: Size = 2
    lorelei: Size = 3
    bolt: Size = 2


class WriterSettings(Settings, frozen=True):
    """The language model that writes some of the student's text."""

    model: str = "openai-community/gpt2@607a30d783dfa663caf39e06633721c8d4cfcd7e"
    business: Count = 53_760  # passages of each genre
    informal: Count = 26_880
    prompt_tokens: Count = 10
    tokens: Count = 96  # written after a prompt
    seed: int = 0


class StudentSettings(NetworkSettings, frozen=True):
    """The shape is what pruning leaves of the pretrained encoder's."""

    layers: Count = 6
    width: Count = 256
    heads: Count = 6
    head_width: Count = 32  # follows the pretrained encoder
    feed_forward: Count = 640
    activation: Literal["relu", "gelu"] = "relu"
    pair_width: Count = 64
    role_width: Count = 96
    epochs: Positive = 5
    batch_words: Count = 2000
    encoder_rate: Positive = 1e-3
    head_rate: Positive = 2e-3
    dropout: Share = 0.0
    muon: bool = True  # Muon trains the layers' matrices, in place of AdamW


RECIPE_FITTING = FitSettings(
    # Under the span ranker, the other two groups together add only 0.13 F1.
    features=("ccg", "parg", "mapping", "cfg", "dependencies", "frames"),
    # The paper's wider priors overfit these corpora, and cost a point.
    identifier_variance=0.15,
    labeler_variance=0.3,
)


class RecipeSettings(Settings, frozen=True):
    """The stages that build the bundled models, sized for two cores."""

    passes: Passes = Passes()
    entity_teacher: str = "en_core_web_trf"  # a spaCy pipeline's package, or its folder
    annotator: str = "build/release-0.2.0"  # the model that labels raw text for the student
    teacher: TeacherSettings | None = None  # if given, it is trained, and labels the text instead
    writer: WriterSettings = WriterSettings()
    shards: Count = 20  # of the text that the teacher labels; memory grows with a shard's size
    student: StudentSettings = StudentSettings()
    pruning_steps: Count = 4
    pruning_epochs: Positive = 0.25  # before each step
    pruning_batch_words: Count = 1000
    pruning_rate: Positive = 3e-4  # of the encoder, which is then still close to the pretrained one
    final_epochs: Positive = 2
    noun_bias: float = 1.0  # the treebank marks fewer event nouns than readers see
    fitting: FitSettings = RECIPE_FITTING
    ccg_parser: ParserSettings = ParserSettings(epochs=5)  # `ccg` also learns from its output
