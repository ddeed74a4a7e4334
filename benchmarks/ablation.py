"""What each part of a model with a span ranker is worth, with given predicates.

    python benchmarks/ablation.py GOLD --fit-on DEV [--model M] [--paper-models M ...]

Each row has a ranker of its own, fitted on DEV and then thrown away. Neither set may have been
trained on. Each of --paper-models stands in for the model's other maxent models.
"""

import argparse
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from unittest.mock import patch

import numpy as np
from accuracy import f1, propositions

from brutus.core.settings.fitting import FitSettings
from brutus.core.strings import Strings
from brutus.formats.treebank.converted import read_treebank
from brutus.labeling import labeler, ranker
from brutus.labeling.analysis import Analysis, analyse
from brutus.labeling.ranker import Offers
from brutus.labeling.rows import UNKNOWN_MAPPING, candidate_rows, with_mappings, with_senses
from brutus.model.folder import load_model
from brutus.model.model import Model
from brutus.pipeline.parsing import parser_of
from brutus.training.maxent.engines import fit_on_driver
from brutus.training.maxent.fitter import Fitter
from brutus.training.maxent.parsed_records import ParsedRun, parse_held_out
from brutus.training.maxent.ranker import fit_ranker, right_offers

VIEWS = ("CFG", "dependency", "CCG")
PAPER = ("identifier", "labeler", "mapping")
ROWS = {
    "Role tags alone": (),
    "... and the CFG view": VIEWS[:1],
    "... and the dependency view": VIEWS[1:2],
    "... and the CCG view": VIEWS[2:],
    "... and all three views": VIEWS,
    "All three views and the identifier": (*VIEWS, *PAPER[:1]),
    "... and the labeler": (*VIEWS, *PAPER[:2]),
    "... and the mapping: the whole model": (*VIEWS, *PAPER),
}


def offered(model: Model, analysis: Analysis, parts: Collection[str]) -> Offers:
    """The offers to a ranker that has only these parts beside the role tags."""
    features, rolesets, headwords = (
        analysis.features,
        analysis.predicates.roleset,
        analysis.headwords,
    )
    if "mapping" not in parts:
        unknown = Strings.of([UNKNOWN_MAPPING] * len(rolesets))
        unmapped = with_mappings(with_senses(model.lexicon, features, rolesets), unknown)
        headwords = headwords._replace(rows=candidate_rows(unmapped))
    if "identifier" not in parts:  # a candidate can then head a span, but offers none
        share = ranker.PLAUSIBLE / 2 * ("CCG" in parts)
        headwords = headwords._replace(identified=np.full_like(headwords.identified, share))

    def no_roles(model: Model, _: object, heads: np.ndarray) -> np.ndarray:
        return np.zeros((len(heads), len(model.roles)), np.float32)

    roles = ranker.role_probabilities if "labeler" in parts else no_roles
    with patch.object(ranker, "role_probabilities", roles):
        offers = ranker.offer_spans(model, analysis._replace(headwords=headwords))
    unread = [] if "CFG" in parts else ["constituent"]
    unread += [] if "dependency" in parts else ["roots"]
    unread += [] if "labeler" in parts else ["labelled", "roles_agree", "projection_agrees"]
    unread += [] if "CCG" in parts else ["projected", "swallowed"]

    def read(columns: dict) -> dict:
        return {name: v for name, v in columns.items() if not name.endswith(tuple(unread))}

    rows = offers.rows._replace(
        of_row=read(offers.rows.of_row), measures=read(offers.rows.measures)
    )
    return offers._replace(rows=rows)


class Trial:
    def __init__(self, model: Model, dev: Sequence[ParsedRun], gold: Sequence[ParsedRun]) -> None:
        self.model, self.gold = model, gold
        self._dev = [(run, analyse(model, run.parses, run.given)) for run in dev]
        self.analyses = [analyse(model, run.parses, run.given) for run in gold]

    def refitted(self, parts: Collection[str]) -> tuple[Model, list[Offers]]:
        dev = [(run, one, offered(self.model, one, parts)) for run, one in self._dev]
        examples = [(offers.rows, right_offers(run, one, offers)) for run, one, offers in dev]
        step = fit_ranker(examples, Fitter(FitSettings(), fit_on_driver))
        model = replace(self.model, steps={**self.model.steps, "ranker": step})
        return model, [offered(model, analysis, parts) for analysis in self.analyses]

    def f1(self, model: Model, offers: Sequence[Offers | None]) -> str:
        decisions = map(labeler.decide, repeat(model), self.analyses, offers)
        return f1(self.gold, [own for decision in decisions for own in propositions(decision)])


def rules(trial: Trial, model: Model, whole: Sequence[Offers]) -> Iterator[tuple[str, str]]:
    def unconstrained(options, *_):
        return options.take(np.lexsort((options.start, options.predicate)))

    for name, function, stand_in in (
        ("joint decoding", "decode", unconstrained),
        ("the comma rule", "with_closing_commas", lambda *given: given[-1]),
        ("the quotation rule", "with_quotations", lambda *given: given[-1]),
    ):
        with patch.object(labeler, function, stand_in):
            yield f"The whole model without {name}", trial.f1(model, whole)
    yield "Projection in place of the ranker", trial.f1(model, [None] * len(whole))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("--fit-on", metavar="DEV", required=True)
    parser.add_argument("--model", default="news")
    parser.add_argument("--paper-models", metavar="M", nargs="*", default=[])
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    sets = [
        parse_held_out(parser_of(model), read_treebank(uri), 300)
        for uri in (arguments.fit_on, arguments.gold)
    ]
    trial = Trial(model, *sets)
    for name, parts in ROWS.items():
        print(f"| {name} | {trial.f1(*(whole := trial.refitted(parts)))} |", flush=True)
    for name, figure in rules(trial, *whole):
        print(f"| {name} | {figure} |", flush=True)
    for name in arguments.paper_models:
        trial = Trial(load_model(name), *sets)
        print(f"| With {name} | {trial.f1(*trial.refitted((*VIEWS, *PAPER)))} |", flush=True)


if __name__ == "__main__":
    main()
