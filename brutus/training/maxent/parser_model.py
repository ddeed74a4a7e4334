"""A whole model, from a trained parser and its parses of sentences that it was not trained on."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from brutus.core.errors import BrutusError
from brutus.core.settings.fitting import FitSettings
from brutus.formats.propbank.frames import Roleset
from brutus.model.model import Model
from brutus.training.maxent.engines import fit_on_driver
from brutus.training.maxent.fitter import Fitter
from brutus.training.maxent.fitting import fit_model
from brutus.training.maxent.lexicon import with_nonverbal
from brutus.training.maxent.parsed_records import ParsedRun, parsed_records
from brutus.training.maxent.ranker import with_rankers

_RUN = 50  # neighbours share their topic and names, so they go in the same fold


def split_fold[Item](
    sentences: Sequence[Item], fold: int, folds: int
) -> tuple[list[Item], list[Item]]:
    """The sentences outside a fold, and those in it."""
    run = max(1, min(_RUN, len(sentences) // (10 * folds)))
    sides: tuple[list[Item], list[Item]] = [], []
    for index, sentence in enumerate(sentences):
        sides[index // run % folds == fold].append(sentence)
    return sides


def fit_to_parses(
    runs: Sequence[ParsedRun],
    settings: FitSettings,
    *,
    gold: Sequence[pa.Table] = (),
    frames: Sequence[Roleset] = (),
    data: Sequence[str] = (),
) -> Model:
    """A third of the runs fit the span ranker. The others, and `gold`, fit the paper's models."""
    if len(runs) < 3:
        raise BrutusError("too few sentences have roles: convert the treebank with its PropBank")
    for_paper = [run for number, run in enumerate(runs) if number % 3]
    records = pa.concat_tables([parsed_records(for_paper), *gold])
    model = fit_model(records, settings, frames=frames, data=data)
    sentences = [sentence for run in runs for sentence in run.gold if sentence.nonverbal]
    if sentences:
        model = replace(model, lexicon=with_nonverbal(model.lexicon, sentences, frames))
    return with_rankers(model, runs[::3], for_paper, Fitter(settings, fit_on_driver))
