"""What each part of a model with a parser is worth, and the errors that remain, given predicates.

    python benchmarks/accuracy.py GOLD [--model M] [--stages DATA WORK]

With --stages, WORK is the folder that `brutus build-models` left, and the maxent models are also
fitted again with parts left out.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from unittest.mock import patch

import numpy as np

from brutus.core.propositions import Argument, Proposition
from brutus.core.settings.fitting import FitSettings
from brutus.core.settings.loading import load_settings
from brutus.core.settings.parsing import NewsSettings
from brutus.evaluation.roles import score_roles
from brutus.formats.treebank.converted import read_treebank
from brutus.labeling import chooser
from brutus.labeling.labeler import label_sentences
from brutus.model.folder import load_model
from brutus.model.model import Model
from brutus.parser.parser import Parse, Parser
from brutus.training.maxent.adagrad import fit_by_adagrad
from brutus.training.maxent.parsed_records import parse_held_out
from brutus.training.maxent.parser_model import fit_to_parses
from brutus.training.recipes.open_corpora import OpenCorpora

CONF = Path(__file__).resolve().parents[1] / "conf"
ABLATIONS = ("paper", "paper-ccg", "paper-no-mapping", "paper-no-parg")
LENGTHS = ((1, 15), (16, 25), (26, 35), (36, 120))

Output = list[Sequence[Proposition]]
Rows = Iterator[tuple[str, str]]


def label(model: Model, parses: Sequence[Parse]) -> Output:
    sentences, evidence = zip(*parses, strict=True)
    verbs = [[proposition.verb for proposition in s.propositions] for s in sentences]
    return label_sentences(model, sentences, verbs, evidence).propositions()


def without_chooser(model: Model) -> Model:
    return replace(
        model, steps={name: model.steps[name] for name in model.steps.keys() - {"chooser"}}
    )


def f1(parses: Sequence[Parse], output: Output) -> str:
    gold = (parse.sentence.propositions for parse in parses)
    return f"{score_roles(zip(gold, output, strict=True)).overall.f1:.1f}"


def tagged(parse: Parse) -> Iterator[Proposition]:
    """Each word's likeliest role tag, as a plain tagger would give it."""
    for gold in parse.sentence.propositions:
        tags = parse.evidence.heads.role_tags([parse.evidence], [np.array([gold.verb])])[0].argmax(
            1
        )
        # An odd tag opens an argument, and so does any tag after a word outside.
        numbers = np.cumsum((tags % 2 == 1) | (np.roll(tags, 1) == 0)) * (tags > 0)
        runs = (list(run) for n, run in groupby(range(len(tags)), numbers.__getitem__) if n)
        roles = parse.evidence.heads.roles
        spans = (Argument(roles[(tags[run[0]] - 1) // 2], run[0], run[-1] + 1) for run in runs)
        yield Proposition(gold.verb, gold.roleset, tuple(spans))


def parts(model: Model, parses: Sequence[Parse]) -> Rows:
    def unconstrained(options, *_):
        return np.lexsort((options.start, options.verb))

    yield "Role tags alone", f1(parses, [list(tagged(parse)) for parse in parses])
    yield "Without the chooser", f1(parses, label(without_chooser(model), parses))
    for name, function, stand_in in (
        ("joint decoding", "decode", unconstrained),
        ("the closing comma", "_closing_commas", lambda *_: 0),
        ("wrapped quotations", "between_commas", lambda *_: {}),
    ):
        with patch.object(chooser, function, stand_in):
            yield f"Without {name}", f1(parses, label(model, parses))


def error_kind(words: Sequence[str], gold: Argument, found: Sequence[Argument]) -> str:
    def worded(argument: Argument) -> list[int]:
        return [at for at in range(argument.start, argument.end) if words[at][:1].isalnum()]

    near = [one for one in found if one.start < gold.end and gold.start < one.end]
    same_words = [one.role for one in near if worded(one) == worded(gold)]
    if gold in near or not near:
        return "right" if near else "missed"
    if same_words:
        return "punctuation alone" if gold.role in same_words else "wrong role"
    return "wrong span" if any(one.role == gold.role for one in near) else "wrong span and role"


def errors(parses: Sequence[Parse], output: Output) -> Rows:
    kinds = Counter(
        error_kind(parse.sentence.words, argument, own.arguments)
        for parse, found in zip(parses, output, strict=True)
        for gold, own in zip(parse.sentence.propositions, found, strict=True)
        for argument in gold.arguments
    )
    for kind, count in kinds.most_common():
        yield f"Gold arguments: {kind}", f"{count / kinds.total():.1%}"
    for least, most in LENGTHS:
        rows = [n for n, parse in enumerate(parses) if least <= len(parse.sentence.words) <= most]
        figure = f1([parses[n] for n in rows], [output[n] for n in rows])
        yield f"Sentences of {least} to {most} words", figure
    full = np.mean([not parse.sentence.fragments for parse in parses])
    yield "Sentences with a full derivation", f"{full:.1%}"


def refitted(recipe, parses: Sequence[Parse]) -> Rows:
    def fit(settings: FitSettings, *gold) -> Model:
        frames = recipe.text.frames
        return fit_to_parses(held_out, settings, engine=fit_by_adagrad, gold=gold, frames=frames)

    held_out = recipe.held_out_parses()
    yield "Without wordless news", f1(parses, label(fit(FitSettings()), parses))
    groups = tuple(group for group in FitSettings().features if group != "encoder")
    model = fit(FitSettings(features=groups), recipe.wordless)
    yield "Without the encoder's scores in step 3", f1(parses, label(model, parses))
    yield "Without them or the chooser", f1(parses, label(without_chooser(model), parses))
    for name in ABLATIONS:
        model = without_chooser(
            fit(load_settings(FitSettings, str(CONF / f"features-{name}.yaml"), {}))
        )
        yield f"Projection with features-{name}", f1(parses, label(model, parses))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("--model", default="news")
    parser.add_argument("--stages", nargs=2, type=Path, metavar=("DATA", "WORK"))
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    parses = parse_held_out(Parser(model.parser_folder), read_treebank(arguments.gold))
    output = label(model, parses)
    tables = [
        [("The whole model", f1(parses, output))],
        parts(model, parses),
        errors(parses, output),
    ]
    if arguments.stages:
        from brutus.training.recipes.news import NewsRecipe

        recipe = NewsRecipe(OpenCorpora(*arguments.stages), NewsSettings(), [arguments.gold])
        tables.append(refitted(recipe, parses))
    for table in tables:
        for name, figure in table:
            print(f"| {name} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
