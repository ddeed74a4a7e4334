"""Fitting the span rankers, on sentences that neither the parser nor the other models have seen."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from brutus.core.arrays import Flags
from brutus.labeling.analysis import Analysis, analyse
from brutus.labeling.punctuation import without_closing_comma
from brutus.labeling.ranker import TEMPLATES, Offers, offer_spans
from brutus.labeling.rows import Rows
from brutus.model.maxent import Maxent
from brutus.model.model import NONVERBAL_RANKER, Model
from brutus.training.maxent.fitter import Fitter
from brutus.training.maxent.parsed_records import ParsedRun

_VARIANCE = 1.0


def with_rankers(
    model: Model, for_verbs: Iterable[ParsedRun], others: Iterable[ParsedRun], fitter: Fitter
) -> Model:
    """Nouns and adjectives meet none of the other models, so all the runs fit their ranker."""
    examples: defaultdict[str, list[tuple[Rows, Flags]]] = defaultdict(list)
    nonverbal = (run for run in others if any(sentence.nonverbal for sentence in run.gold))
    for runs, is_held_out in (for_verbs, True), (nonverbal, False):
        for run in runs:
            analysis = analyse(model, run.parses, run.given)
            offers = offer_spans(model, analysis)
            right = right_offers(run, analysis, offers)
            for step, rows in offers.by_step():
                if is_held_out or step == NONVERBAL_RANKER:
                    examples[step].append((offers.rows.take(rows), right[rows]))
    rankers = {step: fit_ranker(own, fitter) for step, own in examples.items()}
    return replace(model, steps={**model.steps, **rankers})


def fit_ranker(examples: Iterable[tuple[Rows, Flags]], fitter: Fitter) -> Maxent:
    parts, right = zip(*examples, strict=True)
    rows = Rows(
        np.concatenate([part.verb for part in parts]),
        {},
        {name: np.concatenate([p.of_row[name] for p in parts]) for name in parts[0].of_row},
        {name: np.concatenate([p.measures[name] for p in parts]) for name in parts[0].measures},
    )
    return fitter.binary(TEMPLATES, rows, np.concatenate(right), _VARIANCE)


def right_offers(run: ParsedRun, analysis: Analysis, offers: Offers) -> Flags:
    arguments = [
        (offset + proposition.verb, offset + argument.start, offset + argument.end, argument.role)
        for sentence, offset in zip(run.gold, run.parses.first_word.tolist(), strict=False)
        for proposition in sentence.all_propositions
        for argument in proposition.arguments
    ]
    start, end = np.array([row[1:3] for row in arguments], np.int32).reshape(-1, 2).T
    ends = without_closing_comma(analysis.batch, start, end).tolist()
    gold = {(*row[:2], end, row[3]) for row, end in zip(arguments, ends, strict=True)}
    predicate, start, end = offers.spans
    columns = analysis.predicates.word[predicate], start, end, offers.role
    offered = zip(*(column.tolist() for column in columns), strict=True)
    return np.array([offer in gold for offer in offered], np.bool_)
