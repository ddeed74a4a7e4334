"""Score a model against gold roles, or give the precision of a sample that you have judged.

Gold roles are scored by the rules of CoNLL-2005.
The model sees only the gold tokens, or the derivations that --parses names. It is scored with
the gold verbs given, and end to end.
"""

import json
from argparse import ArgumentParser, Namespace

from brutus.core.errors import SettingsError


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = """\
examples:
  brutus evaluate test.gold_conll
  brutus evaluate treebank/ewt-test --model ccg --parses treebank/ewt-test
  brutus evaluate gold.props --predicted system.props
  brutus evaluate --judged check.csv"""
    add = parser.add_argument
    scored = parser.add_mutually_exclusive_group(required=True).add_argument
    scored("gold", nargs="?", metavar="GOLD", help=".gold_conll files, or a converted treebank")
    scored("--judged", metavar="FILE", help="a sheet from `brutus sample`, with `right` filled in")
    add("--by", metavar="A,B", help="with --judged, more columns to give the precision by")
    add("--model", metavar="M", help="a name, folder or URI (default: news; with --parses, ccg)")
    add("--parses", metavar="URI", help="derivations to label: .auto files or a converted treebank")
    add("--trees", metavar="URI", help="Penn trees that go with --parses")
    add("--dependencies", metavar="URI", help="dependency trees that go with --parses")
    add("--predicted", metavar="URI", help="score this props file instead; GOLD is then one too")
    add("--json", action="store_true", help="print the scores as JSON")


def run(arguments: Namespace) -> int:
    return _score_judged(arguments) if arguments.gold is None else _score_gold(arguments)


def _score_judged(arguments: Namespace) -> int:
    from brutus.evaluation.judged import evaluate_judged, format_judged

    for flag in ("model", "parses", "trees", "dependencies", "predicted"):
        if getattr(arguments, flag):
            raise SettingsError(f"--judged scores your judgments, so leave out --{flag}")
    report = evaluate_judged(arguments.judged, arguments.by.split(",") if arguments.by else ())
    print(json.dumps(report, indent=2) if arguments.json else format_judged(report))
    return 0


def _score_gold(arguments: Namespace) -> int:
    from brutus.evaluation.reports import evaluate_model, evaluate_props, format_report

    if arguments.by:
        raise SettingsError("--by groups the rows of --judged, so give that too")
    if (arguments.trees or arguments.dependencies) and not arguments.parses:
        raise SettingsError("--trees and --dependencies add views to --parses, so give that too")
    if arguments.predicted and (arguments.model or arguments.parses):
        raise SettingsError("--predicted scores a file, so leave out --model and --parses")
    if arguments.predicted:
        report = evaluate_props(arguments.gold, arguments.predicted)
    else:
        views = arguments.parses, arguments.trees, arguments.dependencies
        report = evaluate_model(arguments.gold, arguments.model, *views)
    print(json.dumps(report, indent=2) if arguments.json else format_report(report).rstrip())
    return 0
