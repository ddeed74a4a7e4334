"""What `brutus evaluate` reports, as plain data and as text."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from brutus.core.errors import InputError, ModelError
from brutus.evaluation.calibration import THRESHOLDS
from brutus.evaluation.counts import Counts, percent
from brutus.evaluation.models import ModelScores, score_model
from brutus.evaluation.parses import score_parses
from brutus.evaluation.roles import RoleScores, score_props
from brutus.evaluation.trials import from_parses, from_tokens
from brutus.formats.files import read_lines
from brutus.formats.propbank.props import read_props
from brutus.formats.treebank.converted import read_treebank
from brutus.formats.treebank.files import or_raise
from brutus.model.folder import load_model

REPORT_FORMAT_VERSION = 1

Report = dict[str, Any]

_CONDITIONS = {"given_predicates": "Given predicates", "end_to_end": "End to end"}


def evaluate_model(
    gold: str,
    model: str | None = None,
    parses: str | None = None,
    trees: str | None = None,
    dependencies: str | None = None,
) -> Report:
    """Score a model on the tokens of `gold`, or on the derivations under `parses`."""
    every = list(read_treebank(gold))
    sentences = [sentence for sentence in every if sentence.propositions is not None]
    if not any(sentence.propositions for sentence in sentences):
        raise InputError(gold, None, "no verb here has gold roles; give a .gold_conll file")
    if parses:
        trials = from_parses(sentences, read_treebank(parses, trees, dependencies), parses)
    else:
        trials = from_tokens(sentences, gold)
    loaded = load_model(model or ("ccg" if parses else "news"))
    if not parses and not loaded.parser_folder:
        raise ModelError(f"the model {loaded.name} has no parser; give derivations with --parses")
    given, found = (
        score_model(loaded, trials, given_predicates) for given_predicates in (True, False)
    )
    return {
        "format_version": REPORT_FORMAT_VERSION,
        "model": loaded.name,
        "sentences": len(sentences),
        "without_parse": sum(trial.shown is None for trial in trials),
        "without_gold": len(every) - len(sentences),
        "given_predicates": _model_report(given),
        "end_to_end": _model_report(found),
        "parser": {} if parses else score_parses(given.parses),
    }


def evaluate_props(gold: str, predicted: str) -> Report:
    """Score one CoNLL-2005 props file against another."""
    sides = [list(or_raise(read_props(read_lines(uri), uri))) for uri in (gold, predicted)]
    if len(sides[0]) != len(sides[1]) or not sides[0]:
        cause = f"it has {len(sides[1])} sentences, and {gold} has {len(sides[0])}"
        raise InputError(predicted, None, f"{cause}; give two files of the same sentences")
    return {
        "format_version": REPORT_FORMAT_VERSION,
        "sentences": len(sides[0]),
        "given_predicates": _roles_report(score_props(zip(*sides, strict=True))),
    }


def format_report(report: Report) -> str:
    return "\n".join(_lines(report)) + "\n"


def _counts_report(counts: Counts) -> Report:
    return asdict(counts) | {name: getattr(counts, name) for name in ("precision", "recall", "f1")}


def _roles_report(scores: RoleScores, predicates: str = "verbs") -> Report:
    found = scores.predicates
    return {
        "overall": _counts_report(scores.overall),
        predicates: _counts_report(found),
        "perfect_propositions": percent(scores.perfect, found.correct + found.missed),
        "roles": {role: _counts_report(scores.by_role[role]) for role in sorted(scores.by_role)},
    }


def _model_report(scores: ModelScores) -> Report:
    return _roles_report(scores.spans) | {
        "headwords": _counts_report(scores.headwords.overall),
        "roleset_accuracy": scores.spans.roleset_accuracy,
        "calibration_error": scores.calibration.expected_error,
        "thresholds": {str(t): _counts_report(scores.calibration.at(t)) for t in THRESHOLDS},
        **{
            f"{kind}s": _roles_report(own, "found") | {"roleset_accuracy": own.roleset_accuracy}
            for kind, own in scores.nonverbal.items()
        },
    }


def _lines(report: Report) -> Iterator[str]:
    yield f"Model: {report['model']}" if "model" in report else "CoNLL-2005 props"
    yield f"Sentences: {report['sentences']}"
    if report.get("without_parse"):
        yield f"Without a parse, all arguments counted as missed: {report['without_parse']}"
    if report.get("without_gold"):
        yield f"Left out for having no gold roles: {report['without_gold']}"
    if parser := report.get("parser"):
        yield "Parser: " + ", ".join(f"{name} {score:.2f}" for name, score in parser.items())
    for key, title in _CONDITIONS.items():
        if scores := report.get(key):
            yield from _table(title, scores)


def _table(title: str, scores: Report) -> Iterator[str]:
    summary = {name.title(): scores.get(name) for name in ("overall", "headwords", "verbs")}
    thresholds = {f"Confidence >= {t}": row for t, row in scores.get("thresholds", {}).items()}
    nonverbal = {
        f"{kind.title()}: {name}": scores[kind][key]
        for kind in ("nouns", "adjectives")
        if kind in scores
        for name, key in (("roles", "overall"), ("found", "found"))
    }
    yield f"\n{title:<20} correct  excess  missed   prec.    rec.      F1"
    for rows in filter(None, (summary, scores["roles"], thresholds, nonverbal)):
        yield "-" * 68
        for name, row in rows.items():
            if row:
                counts = "".join(f"{row[key]:>8}" for key in ("correct", "excess", "missed"))
                shares = "".join(f"{row[key]:>8.2f}" for key in ("precision", "recall", "f1"))
                yield f"{name:<20}{counts}{shares}"
    yield "-" * 68
    yield f"Perfect propositions: {scores['perfect_propositions']:.2f}%"
    if "roleset_accuracy" in scores:
        yield f"Right rolesets, of the verbs found: {scores['roleset_accuracy']:.2f}%"
        yield f"Expected calibration error: {scores['calibration_error']:.3f}"
