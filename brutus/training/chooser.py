"""Fitting the chooser, on sentences that neither the parser nor the other models have seen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from brutus.core.arrays import Flags
from brutus.labeling.inputs import Rows
from brutus.labeling.labeler import read_batch, score_verbs
from brutus.labeling.pairs import TEMPLATES, plausible_pairs
from brutus.model.model import Model
from brutus.parser.parser import Parse
from brutus.training.maxent import Fitter

_VARIANCE = 1.0
_BATCH_SENTENCES = 300


def with_chooser(model: Model, parses: Sequence[Parse], fitter: Fitter) -> Model:
    """The model with a chooser. Each parse's sentence carries its gold propositions."""
    parts, right = zip(*_examples(model, parses), strict=True)
    rows = Rows(
        np.concatenate([part.verb for part in parts]),
        {},
        {name: np.concatenate([p.of_row[name] for p in parts]) for name in parts[0].of_row},
        {name: np.concatenate([p.measures[name] for p in parts]) for name in parts[0].measures},
    )
    chooser = fitter.binary(TEMPLATES, rows, np.concatenate(right), _VARIANCE)
    return replace(model, steps={**model.steps, "chooser": chooser})


def _examples(model: Model, parses: Sequence[Parse]) -> Iterator[tuple[Rows, Flags]]:
    parses = [parse for parse in parses if parse.sentence.propositions]
    for first in range(0, len(parses), _BATCH_SENTENCES):
        sentences, evidence = zip(*parses[first : first + _BATCH_SENTENCES], strict=True)
        batch = read_batch(model, sentences)
        verbs = [[proposition.verb for proposition in s.propositions] for s in sentences]
        features, rolesets, scores = score_verbs(model, batch, verbs, evidence)
        pairs = plausible_pairs(model, batch, evidence, features, rolesets, scores)
        gold = {
            (
                offset + proposition.verb,
                offset + argument.start,
                offset + argument.end,
                argument.role,
            )
            for sentence, offset in zip(sentences, batch.first_word.tolist(), strict=False)
            for proposition in sentence.propositions
            for argument in proposition.arguments
        }
        verb, start, end = pairs.spans
        roles = [model.roles[role] for role in pairs.role.tolist()]
        offered = zip(
            features.verbs[verb].tolist(), start.tolist(), end.tolist(), roles, strict=True
        )
        yield pairs.rows, np.array([pair in gold for pair in offered], np.bool_)
