"""The stage that fits the bundled `ccg` model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from msgspec.structs import replace as replace_fields

from brutus.core.sentences import Sentence
from brutus.core.settings.parsing import RECIPE_FITTING
from brutus.features.records import feature_table, read_examples
from brutus.model.folder import save_model
from brutus.parser.parser import Parser
from brutus.training.maxent.fitting import calibrate, fit_model
from brutus.training.maxent.parsed_records import parse_held_out
from brutus.training.maxent.parser_model import split_fold
from brutus.training.recipes.open_corpora import FRAMES, OpenCorpora
from brutus.training.recipes.stages import Stage

# The cuts keep the folder under 15 MB.
CCG_SETTINGS = replace_fields(
    RECIPE_FITTING,
    features=("ccg", "parg", "mapping", "conjunctions", "frames"),
    min_feature_count=4,
    max_labeler_features=100_000,
    held_out=0,
)
_CALIBRATING = 8  # one in so many of the sentences that the parser has not seen


def ccg_stage(corpora: OpenCorpora, parsing: Stage) -> Stage:
    """The model learns converted derivations, and a parser's of sentences that were new to it.

    It mostly labels a parser's output, so its confidence is calibrated on that.
    """

    def fit(folder: Path) -> None:
        parser = Parser(parsing.folder() / "parser")
        seen, unseen = corpora.halves()
        unseen, calibrating = split_fold(unseen, 0, _CALIBRATING)
        wordless = corpora.sentences("wordless", auxiliaries=True)
        records = _records([*seen, *unseen, *wordless, *_parsed(parser, unseen)])
        model = fit_model(records, CCG_SETTINGS, frames=corpora.frames())
        model = calibrate(model, read_examples(_records(_parsed(parser, calibrating))))
        save_model(model, folder / "model")

    inputs = {"fitting": CCG_SETTINGS, **corpora.hashes(FRAMES)}
    return Stage(corpora.work, "ccg", fit, inputs, [parsing, corpora.treebank("wordless")])


def _parsed(parser: Parser, sentences: Sequence[Sentence]) -> list[Sentence]:
    return [
        replace(parsed, propositions=gold.propositions, id=gold.id)
        for run in parse_held_out(parser, sentences)
        for gold, parsed in zip(run.gold, run.parses.sentences(), strict=True)
    ]


def _records(sentences: Iterable[Sentence]) -> pa.Table:
    return feature_table(replace(sentence, tree=None, dependencies=None) for sentence in sentences)
