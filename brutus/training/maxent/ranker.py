"""Fitting the chooser, on sentences that neither the parser nor the other models have seen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from brutus.core.arrays import Flags
from brutus.features.batch import Batch
from brutus.features.records import in_runs
from brutus.labeling.inputs import Rows
from brutus.labeling.labeler import read_batch, score_verbs
from brutus.labeling.pairs import TEMPLATES, plausible_pairs
from brutus.labeling.tagged_spans import without_closing_comma
from brutus.model.model import Model
from brutus.parser.parser import Parse
from brutus.training.maxent.fitter import Fitter

_VARIANCE = 1.0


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
    for some in in_runs(parse for parse in parses if parse.sentence.propositions):
        sentences, evidence = zip(*some, strict=True)
        batch = read_batch(model, sentences)
        verbs = [[proposition.verb for proposition in s.propositions] for s in sentences]
        features, rolesets, scores, tags = score_verbs(model, batch, verbs, evidence)
        assert tags
        pairs = plausible_pairs(model, batch, evidence, features, rolesets, scores, tags)
        gold = _gold_pairs(batch)
        verb, start, end = pairs.spans
        roles = [model.roles[role] for role in pairs.role.tolist()]
        offered = zip(
            features.verbs[verb].tolist(), start.tolist(), end.tolist(), roles, strict=True
        )
        yield pairs.rows, np.array([pair in gold for pair in offered], np.bool_)


def _gold_pairs(batch: Batch) -> set[tuple[int, int, int, str]]:
    """Each argument's verb, start, end and role. Words are numbered through the batch."""
    arguments = [
        (offset + proposition.verb, offset + argument.start, offset + argument.end, argument.role)
        for sentence, offset in zip(batch.sentences, batch.first_word.tolist(), strict=False)
        for proposition in sentence.propositions or ()
        for argument in proposition.arguments
    ]
    start, end = np.array([row[1:3] for row in arguments], np.int32).reshape(-1, 2).T
    ends = without_closing_comma(batch, start, end).tolist()
    return {(*row[:2], end, row[3]) for row, end in zip(arguments, ends, strict=True)}
