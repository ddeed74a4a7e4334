"""Why each argument got its role: the features that weighed most."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from brutus.core.sentences import Sentence
from brutus.features.batch import Batch
from brutus.features.spelling import name_template, spell_columns, spell_template
from brutus.features.templates import Step
from brutus.labeling.decoding import allowed_roles
from brutus.labeling.inputs import (
    Rows,
    candidate_rows,
    spell_predictions,
    with_mappings,
    with_senses,
)
from brutus.labeling.labeler import Analysis, analyse, read_batch
from brutus.model.model import Model
from brutus.parser.evidence import Evidence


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


class ExplainedArgument(NamedTuple):
    role: str
    start: int
    end: int
    confidence: float
    grounds: Grounds | None  # None for a span that no labelled headword lies in


class ExplainedVerb(NamedTuple):
    token: int
    roleset: str
    mapping: str
    arguments: list[ExplainedArgument]


def explain(
    model: Model,
    sentence: Sentence,
    predicates: tuple[int, ...] | None = None,
    evidence: Evidence | None = None,
) -> list[ExplainedVerb]:
    """The labels that `label_sentences` gives, with each feature's weight, highest first."""
    batch = read_batch(model, [sentence])
    analysis = analyse(model, batch, [predicates], [evidence])
    features, rolesets, scores, selection, arguments = analysis
    sensed = with_senses(features, list(map(model.lexicon.sense, rolesets)))
    rows = candidate_rows(with_mappings(sensed, scores.mappings))
    verbs = [
        ExplainedVerb(token, roleset, mapping, [])
        for token, roleset, mapping in zip(
            features.verbs.tolist(), rolesets, scores.mappings, strict=True
        )
    ]
    candidates = features.candidates
    for verb, role, start, end, confidence in zip(*arguments, strict=True):
        heads = (
            candidate
            for candidate, its_role in zip(selection.candidate, selection.role, strict=True)
            if candidate >= 0
            and (candidates.verb[candidate], its_role) == (verb, role)
            and start <= candidates.word[candidate] < end
        )
        head = next(heads, None)
        grounds = None if head is None else _grounds(model, batch, analysis, rows, head, role)
        verbs[verb].arguments.append(
            ExplainedArgument(role, int(start), int(end), float(confidence), grounds)
        )
    return verbs


def _grounds(
    model: Model, batch: Batch, analysis: Analysis, rows: Rows, candidate: int, role: str
) -> Grounds:
    features, scores = analysis.features, analysis.scores
    verb, word = (int(values[candidate]) for values in features.candidates[:2])
    roleset = analysis.rolesets[verb]
    columns = spell_columns(batch, features.verbs[verb], features.lemmas[verb])[word]
    columns |= spell_predictions(model.lexicon.sense(roleset), scores.mappings[verb], columns)

    allowed = allowed_roles(model.lexicon, [roleset], model.roles)[0]
    ranked = (model.roles[at] for at in np.argsort(-scores.role[candidate]) if allowed[at])
    rival = next((other for other in ranked if other != role), None)
    contrast = np.array([(name == role) - (name == rival) for name in model.roles])
    return Grounds(
        word,
        _reasons(model, "identifier", rows, candidate, columns, np.ones(1)),
        rival,
        _reasons(model, "labeler", rows, candidate, columns, contrast),
    )


def _reasons(
    model: Model,
    step: Step,
    rows: Rows,
    row: int,
    columns: Mapping[str, str],
    contrast: np.ndarray,
) -> list[Reason]:
    maxent = model.steps[step]
    found = maxent.index.find(rows.hashed(maxent.templates))[row]
    reasons = [
        Reason(
            name_template(template, step),
            spell_template(template, columns) or "",
            float(maxent.weights[at] @ contrast),
        )
        for template, at in zip(maxent.templates, found, strict=True)
        if at >= 0
    ]
    for at, name in enumerate(maxent.measures, len(maxent.index.keys)):
        value = rows.measures[name][row]
        reasons.append(Reason(name, f"{value:.2f}", float(value * maxent.weights[at] @ contrast)))
    return sorted(reasons, key=lambda reason: -reason.weight)
