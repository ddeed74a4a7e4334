"""Score a model against gold roles, by the rules of CoNLL-2005.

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
  brutus evaluate gold.props --predicted system.props"""
    add = parser.add_argument
    add("gold", metavar="GOLD", help=".gold_conll files, or a folder from convert_treebank")
    add("--model", metavar="M", help="a name, folder or URI (default: news; with --parses, ccg)")
    add("--parses", metavar="URI", help="derivations to label: .auto files or a converted treebank")
    add("--trees", metavar="URI", help="Penn trees that go with --parses")
    add("--dependencies", metavar="URI", help="dependency trees that go with --parses")
    add("--predicted", metavar="URI", help="score this props file instead; GOLD is then one too")
    add("--json", action="store_true", help="print the scores as JSON")


def run(arguments: Namespace) -> int:
    from brutus.evaluation.reports import evaluate_model, evaluate_props, format_report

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
