"""Why each argument got its span and role: the step that decided, and what weighed most in it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from brutus.features.spelling import name_template, spell_columns, spell_template
from brutus.features.symbols import MARKS
from brutus.labeling.analysis import Analysis
from brutus.labeling.decoding import BY_CONTROL, BY_QUOTATION
from brutus.labeling.labeler import Decision
from brutus.labeling.rows import Rows, spell_predictions
from brutus.labeling.scoring import role_probabilities
from brutus.model.model import NONVERBAL_RANKER, Model

_RULES = {
    BY_QUOTATION: "a quotation that is wrapped round its verb",
    BY_CONTROL: "a promise, which its maker is to keep",
}


class Reason(NamedTuple):
    feature: str
    value: str
    weight: float  # in log-odds; a negative one spoke against the decision


class Grounds(NamedTuple):
    """What the identifier and the labeler saw at an argument's headword."""

    headword: int
    identified: list[Reason]
    rival: str | None  # the likeliest other role
    labelled: list[Reason]  # for the role, as against its rival


class Explanation(NamedTuple):
    ranked: list[Reason] | None  # the span ranker's, if it decided
    grounds: Grounds | None  # None for a span that holds no candidate
    rule: str | None  # what the rule is for, if one decided


def explain(model: Model, decision: Decision, argument: int) -> Explanation:
    """The weights behind one of the decision's arguments, highest first."""
    analysis, offers, arguments = decision
    row, role = arguments.row[argument], arguments.role[argument]
    if row in _RULES:
        return Explanation(None, None, _RULES[row])
    ranked, candidate = None, row
    if offers:
        rows, candidate = offers.rows.take(row[None]), offers.candidate[row]
        columns = {name: MARKS.get(value.item(), role) for name, value in rows.of_row.items()}
        step = "ranker" if offers.of_verb[row] else NONVERBAL_RANKER
        ranked = _reasons(model, step, rows, columns, np.ones(1))
    grounds = _grounds(model, analysis, candidate, role) if candidate >= 0 else None
    return Explanation(ranked, grounds, None)


def _grounds(model: Model, analysis: Analysis, candidate: int, role: str) -> Grounds:
    batch, predicates, features, candidates, headwords, _ = analysis
    verb, word = (int(values[candidate]) for values in features.candidates[:2])
    columns = spell_columns(batch, features.verbs[verb], features.lemmas[verb])[word]
    sense = model.lexicon.sense(predicates.roleset[candidates.verb[candidate]])
    columns |= spell_predictions(sense, headwords.mappings[verb], columns)

    [shares] = role_probabilities(model, headwords, own := np.array([candidate]))
    ranked = [model.roles[at] for at in np.argsort(-shares) if shares[at]]
    rival = next((other for other in ranked if other != role), None)
    contrast = np.array([(name == role) - (name == rival) for name in model.roles])
    rows = headwords.rows.take(own)
    identified = _reasons(model, "identifier", rows, columns, np.ones(1))
    return Grounds(word, identified, rival, _reasons(model, "labeler", rows, columns, contrast))


def _reasons(
    model: Model, step: str, row: Rows, columns: Mapping[str, str], contrast: np.ndarray
) -> list[Reason]:
    maxent = model.steps[step]
    [found] = maxent.index.find(row.hashed(maxent.templates))
    reasons = [
        Reason(name_template(template, step), value, float(maxent.weights[at] @ contrast))
        for template, at in zip(maxent.templates, found, strict=True)
        if at >= 0 and (value := spell_template(template, columns))
    ]
    for at, name in enumerate(maxent.measures, len(maxent.index.keys)):
        [number] = row.measures[name]
        reasons.append(Reason(name, f"{number:.2f}", float(number * maxent.weights[at] @ contrast)))
    return sorted(reasons, key=lambda reason: -reason.weight)
