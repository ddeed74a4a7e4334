"""The stages that make the `news` model's teacher: its examples, and its training."""

import logging
import math
import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import msgspec
import torch

from brutus.core.errors import InputError
from brutus.core.propositions import AUXILIARY_ROLESETS
from brutus.core.settings.parsing import NetworkSettings, Passes, TeacherSettings
from brutus.formats.files import read_lines
from brutus.formats.propbank.gold_conll import read_gold_conll, without_auxiliaries
from brutus.parser.inputs import is_parsable
from brutus.parser.vocabulary import Vocabulary
from brutus.text.spelling import plain
from brutus.training.network.checkpoints import load_network, read_checkpoint
from brutus.training.network.data.datasets import Dataset
from brutus.training.network.data.examples import (
    PREDICATE_HEADS,
    Example,
    example_of,
    without_closing_commas,
)
from brutus.training.network.data.targets import collect_vocabulary
from brutus.training.network.hardware import DEVICE, USES_BF16
from brutus.training.network.loop import Position
from brutus.training.network.network import Network
from brutus.training.network.pretrained import pretrained_files
from brutus.training.network.supervision import train_on_gold
from brutus.training.network.validation import head_scores
from brutus.training.recipes.held_out import HELD_OUT_FILE, SCORED, HeldOut
from brutus.training.recipes.open_corpora import FRAMES, OpenCorpora, in_halves
from brutus.training.recipes.raw_text import sample_sentences, up_to
from brutus.training.recipes.skeletons import SkeletonFiller
from brutus.training.recipes.spacy_entities import EntityTeacher, pipeline_folder
from brutus.training.recipes.stages import Stage, content_hash
from brutus.training.recipes.word_corpora import read_entity_columns, read_masc_entities, read_qanom

NETWORK = "network.pt"
_SKELETONS = {
    "wsj": "wordless/wsj.gold_skel.gz",
    "broadcast": "wordless/broadcast.gold_skel.gz",
    "xinhua": "wordless/xinhua.gold_skel.gz",
    "lorelei": "wordless-more/lorelei-news.gold_skel.xz",
    "bolt": "wordless-more/bolt-forums.gold_skel.xz",
}
_WORD_CORPORA: dict[str, tuple[str, Callable[[Path], Iterator[Example]]]] = {
    "qanom": ("qanom/annot.train.csv.xz", read_qanom),
    "qanom-dev": (HELD_OUT_FILE, read_qanom),
    "masc_entities": ("entities/masc-entities/masc-entities.jsonl.xz", read_masc_entities),
    "wikigold": (
        "entities/wikigold/wikigold.conll.txt.xz",
        partial(read_entity_columns, word_column=0),
    ),
    "entities-dev": (
        "entities/uner-ewt/en_ewt-ud-dev.iob2.xz",
        partial(read_entity_columns, word_column=1),
    ),
}
# How many words of each file spaCy labels, beside the corpora that have other labels.
_NAMED_TEXT = {
    "text/wikinews.jsonl.xz": 60_000,
    "news/voa-sentences.txt": 25_000,
    "text/globalvoices.jsonl.xz": 25_000,
    "text/justice-press.jsonl.xz": 15_000,
}
_DEVELOPMENT = ("newswire", "ewt-dev", "qanom-dev", "entities-dev")
_REPORTED = 600  # sentences of each development set that are scored after an epoch
_WITH_SKELETONS = 0.8  # the share of the epochs; the last ones have real sentences only

log = logging.getLogger(__name__)


def examples_stage(corpora: OpenCorpora, passes: Passes, entity_teacher: str) -> Stage:
    """Every labelled corpus as a file of examples, and the vocabulary of their labels."""
    copies = {name: getattr(passes, name) for name in _SKELETONS}
    files = FRAMES, *_SKELETONS.values(), *(file for file, _ in _WORD_CORPORA.values())
    entities = {"words": _NAMED_TEXT, "pipeline": content_hash(pipeline_folder(entity_teacher))}
    return Stage(
        corpora.work,
        "examples",
        partial(_write_examples, corpora, copies, entity_teacher),
        corpora.hashes(*files, *_NAMED_TEXT) | {"copies": copies, "entities": entities},
        [corpora.treebank(name) for name in ("ewt-train", "masc", *SCORED)],
    )


def teacher_stage(examples: Stage, passes: Passes, settings: TeacherSettings) -> Stage:
    def build(folder: Path) -> object:
        first_epochs = math.ceil(settings.epochs * _WITH_SKELETONS)
        datasets = [
            Dataset(read_examples(examples, name), 1 / first_epochs, first_epochs)
            if name in _SKELETONS
            else Dataset(read_examples(examples, name), count / settings.epochs)
            for name, count in msgspec.structs.asdict(passes).items()
        ]
        torch.manual_seed(settings.seed)
        network = Network(read_vocabulary(examples), settings)
        report = partial(development_scores, examples, settings)
        train_on_gold(
            network, settings, datasets, data=stage.key, checkpoint=folder / NETWORK, report=report
        )
        return training_report(examples, folder)

    inputs = {
        "settings": settings,
        "passes": passes,
        "encoder": pretrained_hashes(settings.encoder),
    }
    stage = Stage(examples.work, "teacher", build, inputs, [examples])
    return stage


def pretrained_hashes(name: str) -> dict[str, str]:
    return {file.name: content_hash(file) for file in pretrained_files(name)}


def read_examples(examples: Stage, name: str) -> list[Example]:
    stored = (examples.folder() / f"{name}.msgpack").read_bytes()
    return msgspec.msgpack.decode(stored, type=list[Example])


def gold_halves(examples: Stage) -> tuple[list[Example], list[Example]]:
    """The treebanks' examples that the student learns at once, and those that it learns last."""
    return in_halves(read_examples(examples, "ewt"), read_examples(examples, "masc"))


def read_vocabulary(examples: Stage) -> Vocabulary:
    return msgspec.json.decode(
        (examples.folder() / "vocabulary.json").read_bytes(), type=Vocabulary
    )


def development_scores(
    examples: Stage, settings: NetworkSettings, network: Network, limit: int | None = _REPORTED
) -> dict[str, dict[str, float]]:
    scores = {}
    for name in _DEVELOPMENT:
        own = read_examples(examples, name)
        scores[name] = head_scores(network, settings, own[:: len(own) // limit + 1 if limit else 1])
    return scores


def training_report(examples: Stage, folder: Path) -> dict[str, object]:
    """What a stage records of the network that it trained."""
    network, settings = load_network(folder / NETWORK)
    position = Position(*read_checkpoint(folder / NETWORK)["position"])
    return {
        "training_cpu_seconds": round(position.cpu_seconds),
        "device": DEVICE.type,
        "bf16": USES_BF16,
        "head_scores": development_scores(examples, settings, network.to(DEVICE), None),
    }


def _write_examples(
    corpora: OpenCorpora, copies: dict[str, int], entity_teacher: str, folder: Path
) -> None:
    frames = corpora.frames(examples=True)
    ewt, masc = (corpora.sentences(name, auxiliaries=True) for name in ("ewt-train", "masc"))
    # Only EWT marks all its nouns and adjectives.
    every_kind = partial(example_of, complete=tuple(PREDICATE_HEADS))
    sets = {name: list(read(corpora.path(file))) for name, (file, read) in _WORD_CORPORA.items()}
    sets |= {name: list(map(every_kind, corpora.sentences(name))) for name in SCORED[1:]}
    sets["newswire"] = [
        without_closing_commas(example_of(sentence, complete=()))
        for sentence in corpora.sentences("newswire")
    ]
    held_out = HeldOut(one.words for name in (*SCORED, "qanom-dev") for one in sets[name])
    frames = [
        roleset._replace(
            examples=tuple(s for s in roleset.examples if not held_out.overlaps(s.words))
        )
        for roleset in frames
    ]
    sets["named_text"] = list(_named_text(corpora))
    for name in ("qanom", "masc_entities", "wikigold", "named_text"):
        sets[name] = [example for example in sets[name] if not held_out.overlaps(example.words)]
    sets["ewt"] = [every_kind(without_auxiliaries(sentence)) for sentence in ewt]
    sets["masc"] = [without_closing_commas(example_of(without_auxiliaries(s))) for s in masc]
    sets["frame_examples"] = [
        _keeping(example_of(sentence, complete=()), "nouns", "adjectives")
        for roleset in frames
        if roleset.id not in AUXILIARY_ROLESETS
        for sentence in roleset.examples
    ]
    entities = EntityTeacher(entity_teacher)
    for name in ("ewt", "frame_examples", "qanom", "named_text"):
        sets[name] = list(entities.label(list(_plain(sets[name]))))
        log.info("labelled the entities of %s", name)
    sets["named_text"] = [example for example in sets["named_text"] if example.labels]
    filler = SkeletonFiller(ewt + masc, frames)
    for name, file in _SKELETONS.items():
        sets[name] = list(_filled(corpora.path(file), filler, copies[name]))
    for name, examples in sets.items():
        sets[name] = examples = list(_plain(examples))
        log.info(
            "%s: %d examples, %d words", name, len(examples), sum(len(e.words) for e in examples)
        )
        (folder / f"{name}.msgpack").write_bytes(msgspec.msgpack.encode(examples))
    learnt = (example for name in Passes.__struct_fields__ for example in sets[name])
    vocabulary = collect_vocabulary(learnt, {roleset.id: roleset.lemmas for roleset in frames})
    (folder / "vocabulary.json").write_bytes(msgspec.json.encode(vocabulary))


def _named_text(corpora: OpenCorpora) -> Iterator[Example]:
    for name, words in _NAMED_TEXT.items():
        for sentence in up_to(words, sample_sentences(corpora.path(name))):
            yield Example(tuple(sentence))


def _filled(path: Path, filler: SkeletonFiller, copies: int) -> Iterator[Example]:
    """Borrowed words say nothing of tags or of predicates, so only brackets and roles are kept."""
    rng = random.Random(path.name)
    for skeleton in read_gold_conll(read_lines(str(path)), str(path), auxiliaries=True):
        if isinstance(skeleton, InputError):  # one is malformed as published
            log.info("left out: %s", skeleton)
        elif skeleton.tree and without_auxiliaries(skeleton).all_propositions:
            for sentence in filler.fill(skeleton, copies, rng):
                yield without_closing_commas(_keeping(example_of(without_auxiliaries(sentence))))


def _keeping(example: Example, *heads: str) -> Example:
    labels = {head: own for head, own in example.labels.items() if head in heads}
    return msgspec.structs.replace(example, labels=labels)


def _plain(examples: Iterable[Example]) -> Iterator[Example]:
    for example in examples:
        if is_parsable(example.words):
            yield msgspec.structs.replace(example, words=tuple(map(plain, example.words)))
