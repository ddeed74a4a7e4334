"""From any converted treebank to a model that labels raw text."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from brutus import storage
from brutus.core.errors import InputError, SettingsError
from brutus.core.sentences import Sentence
from brutus.core.settings.parsing import ParserSettings, TrainParserSettings
from brutus.features.records import feature_table
from brutus.formats.propbank.frames import read_all_frames
from brutus.formats.treebank.converted import read_treebank
from brutus.model.folder import save_with_parser
from brutus.parser.parser import Parser
from brutus.training.jobs.model_job import check_output
from brutus.training.maxent.parsed_records import parse_held_out
from brutus.training.maxent.parser_model import (
    fit_to_parses,
    split_fold,
)
from brutus.training.network.export import export_parser
from brutus.training.network.supervision import train_network
from brutus.training.network.targets import Lesson


def train_parser(settings: TrainParserSettings) -> str:
    """Train a parser for each fold and one on everything, then the maxent models on the folds."""
    output = storage.normalize(settings.output)
    check_output(output, settings.overwrite)
    if not settings.work and "://" in output:
        raise SettingsError("checkpoints are kept on this machine: name a local folder with --work")
    work = Path(settings.work or f"{output}.work")
    frames = list(read_all_frames(settings.frames, examples=False)) if settings.frames else []
    sentences = list(read_treebank(settings.input, settings.trees, settings.dependencies))
    worded = [sentence for sentence in sentences if all(sentence.words)]
    wordless = [sentence for sentence in sentences if not all(sentence.words)]
    _check_views(worded, settings.input)
    network = ParserSettings(**{n: getattr(settings, n) for n in ParserSettings.__struct_fields__})

    def trained(name: str, taught: Sequence[Sentence]) -> Path:
        checkpoint = work / f"{name}.pt"
        train_network(list(map(Lesson, taught)), network, checkpoint)
        export_parser(checkpoint, taught, work / name)
        return work / name

    parses = []
    for fold in range(settings.folds):
        taught, held_out = split_fold(worded, fold, settings.folds)
        parses += parse_held_out(Parser(trained(f"fold-{fold + 1}", taught)), held_out)
    parser = trained("parser", worded)
    # A head that had nothing to learn from gives noise, which no feature should read.
    untaught = {"cfg", "dependencies"}.difference(*(sentence.views for sentence in worded))
    groups = tuple(group for group in settings.fitting.features if group not in untaught)
    fitting = msgspec.structs.replace(settings.fitting, features=groups)
    name = settings.input.rstrip("/").rpartition("/")[2]
    model = fit_to_parses(
        parses, fitting, gold=[feature_table(wordless)], frames=frames, data=[name]
    )
    save_with_parser(model, parser, output)
    return f"{settings.output}: trained on {len(worded):,} sentences; {work} may now be deleted"


def _check_views(sentences: Sequence[Sentence], source: str) -> None:
    """Before the training, which is slow."""
    if not any(sentence.derivation for sentence in sentences):
        raise InputError(source, None, "no sentence has words and a derivation; convert a treebank")
    if sum(bool(sentence.propositions) for sentence in sentences) < 3:
        raise InputError(source, None, "too few sentences have roles; convert with --propbank")
