"""The fit of the bundled `ccg` model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import pyarrow as pa

from brutus.core.sentences import Sentence
from brutus.core.settings.fitting import FitSettings
from brutus.features.records import feature_table, read_examples
from brutus.formats.propbank.frames import Roleset
from brutus.model.model import Model
from brutus.parser.parser import Parser
from brutus.training.maxent.fitting import calibrate, fit_model
from brutus.training.maxent.parsed_records import parse_held_out
from brutus.training.maxent.parser_model import split_fold

# The cuts keep the folder under 15 MB.
CCG_SETTINGS = FitSettings(
    features=("ccg", "parg", "mapping", "conjunctions", "frames"),
    min_feature_count=4,
    max_labeler_features=100_000,
    held_out=0,
)
_CALIBRATING = 5  # one in so many of the sentences that the parser has not seen


def fit_ccg_model(
    converted: Sequence[Sentence],
    unseen: Sequence[Sentence],
    parser: Parser,
    frames: Iterable[Roleset],
) -> Model:
    """`unseen` are new to the parser, and are learnt with its derivations as well as their own.

    The model mostly labels a parser's output, so its confidence is calibrated on that.
    """
    learnt, calibrating = split_fold(unseen, 0, _CALIBRATING)
    records = _records([*converted, *learnt, *_parsed(parser, learnt)])
    model = fit_model(records, CCG_SETTINGS, frames=frames)
    return calibrate(model, read_examples(_records(_parsed(parser, calibrating))))


def _parsed(parser: Parser, sentences: Sequence[Sentence]) -> list[Sentence]:
    return [
        replace(parsed, propositions=gold.propositions, id=gold.id)
        for run in parse_held_out(parser, sentences)
        for gold, parsed in zip(run.gold, run.parses.sentences(), strict=True)
    ]


def _records(sentences: Iterable[Sentence]) -> pa.Table:
    return feature_table(replace(sentence, tree=None, dependencies=None) for sentence in sentences)
