"""From any converted treebank to a model that labels raw text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import msgspec
import torch

from brutus import storage
from brutus.core.errors import InputError, ModelError, SettingsError
from brutus.core.sentences import Sentence
from brutus.core.settings.parsing import (
    RUN_SETTINGS,
    NetworkSettings,
    ParserSettings,
    TrainParserSettings,
)
from brutus.features.records import feature_table
from brutus.formats.propbank.frames import Roleset, read_all_frames
from brutus.formats.treebank.converted import read_treebank
from brutus.model.folder import load_model, save_with_parser
from brutus.model.lexicon import Lexicon
from brutus.model.model import NONVERBAL_RANKER, Model
from brutus.parser.parser import Parser
from brutus.training.jobs.model_job import check_output
from brutus.training.maxent.card import write_card
from brutus.training.maxent.lexicon import build_lexicon, with_nonverbal
from brutus.training.maxent.parsed_records import parse_held_out
from brutus.training.maxent.parser_model import fit_to_parses, split_fold
from brutus.training.network.data.datasets import Dataset
from brutus.training.network.data.examples import (
    PREDICATE_HEADS,
    Example,
    example_of,
    without_closing_commas,
)
from brutus.training.network.data.targets import collect_vocabulary
from brutus.training.network.export import export_parser
from brutus.training.network.network import Network
from brutus.training.network.restoring import restore_network
from brutus.training.network.supervision import train_on_gold, with_labels

# With a greater share of its arguments in new roles, a treebank has a scheme of its own.
_NEW_ROLES = 0.01
_FASTER = 3  # its learning rates are then so many times greater


def train_parser(settings: TrainParserSettings) -> str:
    """Train a parser. The maxent models are the parent's, or are fitted to parses of folds."""
    output = storage.normalize(settings.output)
    check_output(output, settings.overwrite)
    if not settings.work and "://" in output:
        raise SettingsError("checkpoints are kept on this machine: name a local folder with --work")
    work = Path(settings.work or f"{output}.work")
    parent = load_model(settings.parent) if settings.parent else None
    if parent and not parent.parser_folder:
        raise ModelError(f"model {parent.name} has no parser to train further; try --from news")
    if parent:
        _check_shape_is_left(settings)
    frames = list(read_all_frames(settings.frames, examples=False)) if settings.frames else []
    aliases = {roleset.id: roleset.lemmas for roleset in frames}
    sentences = list(read_treebank(settings.input, settings.trees, settings.dependencies))
    if settings.predicates == "verbs":
        sentences = [replace(sentence, nonverbal=()) for sentence in sentences]
    worded = [sentence for sentence in sentences if all(sentence.words)]
    wordless = [sentence for sentence in sentences if not all(sentence.words)]
    _check_views(worded, settings.input)

    has_own_scheme = parent is not None and not _knows_roles(parent, worded)
    if has_own_scheme:
        rates = {name: getattr(settings, name) * _FASTER for name in ("encoder_rate", "head_rate")}
        settings = msgspec.structs.replace(settings, **rates)

    def trained(name: str, treebank: Sequence[Sentence]) -> Path:
        checkpoint = work / f"{name}.pt"
        _train(treebank, aliases, settings, parent, checkpoint)
        export_parser(checkpoint, treebank, work / name, parent.parser_folder if parent else None)
        return work / name

    name = settings.input.rstrip("/").rpartition("/")[2]
    data = (name, *(parent.description.data if parent else ()))
    has_nonverbal = any(sentence.nonverbal for sentence in worded)
    has_new_kinds = has_nonverbal and parent is not None and not parent.labels_nonverbal
    if parent and not (settings.refit or has_own_scheme or has_new_kinds):
        model = _with_rolesets(parent, build_lexicon(feature_table(sentences), frames), data)
    else:
        parses = []
        for fold in range(settings.folds):
            learnt, held_out = split_fold(worded, fold, settings.folds)
            parser = Parser(trained(f"fold-{fold + 1}", learnt))
            parses += parse_held_out(parser, held_out, nonverbal=True)
        # A head that had nothing to learn from gives noise, which no feature should read.
        views = [sentence.views for sentence in worded] + ([parent.views] if parent else [])
        untrained = {"cfg", "dependencies"}.difference(*views)
        groups = tuple(group for group in settings.fitting.features if group not in untrained)
        fitting = msgspec.structs.replace(settings.fitting, features=groups)
        gold = [feature_table(wordless)]
        model = fit_to_parses(parses, fitting, gold=gold, frames=frames, data=data)
    if parent and parent.labels_nonverbal:
        model = _with_nonverbal_of(parent, model, worded, frames)
    save_with_parser(model, trained("parser", worded), output)
    return f"{settings.output}: trained on {len(worded):,} sentences; {work} may now be deleted"


def _knows_roles(model: Model, treebank: Sequence[Sentence]) -> bool:
    roles = [a.role for s in treebank for p in s.propositions or () for a in p.arguments]
    return sum(role not in model.roles for role in roles) <= _NEW_ROLES * len(roles)


def _with_rolesets(model: Model, lexicon: Lexicon, data: tuple[str, ...]) -> Model:
    """The model with the rolesets that it lacks. A small treebank would fit worse maxent models."""
    verbs = dict(model.lexicon.verbs)
    for lemma, senses in lexicon.verbs.items():
        known = {sense.roleset for sense in verbs.get(lemma, ())}
        verbs[lemma] = (*verbs.get(lemma, ()), *(s for s in senses if s.roleset not in known))
    description = msgspec.structs.replace(model.description, data=data, provenance={})
    lexicon = msgspec.structs.replace(model.lexicon, verbs=verbs)
    return replace(model, description=description, lexicon=lexicon, card=write_card(description))


def _with_nonverbal_of(
    parent: Model, model: Model, treebank: Sequence[Sentence], frames: Sequence[Roleset]
) -> Model:
    """The model with its parent's nouns and adjectives, and their ranker if it has none."""
    names = "nouns", "adjectives", "nonverbal_senses"
    inherited = {name: getattr(parent.lexicon, name) for name in names}
    lexicon = with_nonverbal(msgspec.structs.replace(model.lexicon, **inherited), treebank, frames)
    steps = {NONVERBAL_RANKER: parent.steps[NONVERBAL_RANKER], **model.steps}
    return replace(model, lexicon=lexicon, steps=steps)


def _train(
    treebank: Sequence[Sentence],
    aliases: Mapping[str, Sequence[str]],
    settings: TrainParserSettings,
    parent: Model | None,
    checkpoint: Path,
) -> None:
    # With no parent, a network that learns of no nouns must learn to find none.
    complete = tuple(PREDICATE_HEADS) if settings.predicates == "all" or not parent else ("verb",)
    examples = [without_closing_commas(example_of(sentence, complete)) for sentence in treebank]
    vocabulary = collect_vocabulary(examples, aliases)
    data = sha256(msgspec.msgpack.encode([examples, vocabulary, parent and parent.fingerprint]))
    torch.manual_seed(settings.seed)
    own: NetworkSettings
    if parent and parent.parser_folder:
        network, shape = restore_network(parent.parser_folder)
        own = shape = msgspec.structs.replace(
            shape, **{name: getattr(settings, name) for name in RUN_SETTINGS}
        )
        network, kept = with_labels(network, shape, vocabulary), _unlabelled_heads(examples)
        network.encoder.freeze_tables()
    else:
        own = ParserSettings(**{n: getattr(settings, n) for n in ParserSettings.__struct_fields__})
        network, kept = Network(vocabulary, own), set()
    train_on_gold(
        network, own, [Dataset(examples)], data=data.hexdigest(), checkpoint=checkpoint, kept=kept
    )


def _unlabelled_heads(examples: Sequence[Example]) -> set[str]:
    heads = {"tags", "relations", "entity_tags", "nouns", "adjectives"}
    heads = heads.difference(*(example.labels for example in examples))
    if not any(example.heads for example in examples):
        heads.add("arcs")
    if not any(example.brackets for example in examples):
        heads |= {"spans", "brackets"}
    return heads


def _check_shape_is_left(settings: TrainParserSettings) -> None:
    for name in ParserSettings.__struct_fields__:
        if name not in RUN_SETTINGS and getattr(settings, name) != getattr(ParserSettings(), name):
            raise SettingsError(f"--from keeps that model's network, so leave out `{name}`")


def _check_views(sentences: Sequence[Sentence], source: str) -> None:
    """Before the training, which is slow."""
    if not any(sentence.derivation for sentence in sentences):
        raise InputError(source, None, "no sentence has words and a derivation; convert a treebank")
    if sum(bool(sentence.propositions) for sentence in sentences) < 3:
        raise InputError(source, None, "too few sentences have roles; convert with --propbank")
