"""From the models' distributions to each verb's final arguments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from brutus.core.arrays import Ints
from brutus.core.propositions import base_role, is_core
from brutus.features.batch import Batch
from brutus.features.edges import settle_edges
from brutus.features.extraction import Features
from brutus.labeling.decoding import Options, allowed_roles, decode
from brutus.labeling.quotations import Quotations, wrapped_quotations
from brutus.labeling.scoring import RoleScores, log_odds, sigmoid
from brutus.model.model import Calibration, Model

_LEAST_PROBABILITY = 0.1  # a role below this is not worth its risk, even if no other is left
_LIGHT_VERB_NOUN = "ARGM-PRR"  # PropBank marks only "walk" in "took a long walk"


class Selection(NamedTuple):
    """The candidates that are arguments, by verb and then from left to right."""

    candidate: Ints
    role: list[str]
    start: Ints
    end: Ints
    probability: NDArray[np.float64]  # before calibration


class Arguments(NamedTuple):
    """By verb, then from left to right. Words are numbered through the batch."""

    verb: Ints  # an index into the verbs
    role: list[str]
    start: Ints
    end: Ints
    confidence: NDArray[np.float64]


def select(
    model: Model, features: Features, rolesets: Sequence[str], scores: RoleScores
) -> Selection:
    """The likeliest labeling of each verb's candidates that breaks no constraint."""
    candidates = features.candidates
    allowed = allowed_roles(model.lexicon, rolesets, model.roles)
    likely = np.flatnonzero(scores.argument >= _LEAST_PROBABILITY)
    share = np.exp(scores.role[likely].astype(np.float64)) * allowed[candidates.verb[likely]]
    share /= np.maximum(share.sum(axis=1, keepdims=True), 1e-30)
    probabilities = share * scores.argument[likely, None]
    row, role = np.nonzero(probabilities >= _LEAST_PROBABILITY)
    candidate = likely[row]
    verb, word, start, end = (values[candidate] for values in candidates)
    alone = np.array([name == _LIGHT_VERB_NOUN for name in model.roles])[role]
    options = Options(
        verb,
        role.astype(np.int32),
        np.where(alone, word, start),
        np.where(alone, word + 1, end),
        np.log(share[row, role]) + log_odds(scores.argument[candidate]),
    )
    chosen = decode(options, model.roles, features.verbs, allowed)
    roles = [model.roles[index] for index in role[chosen].tolist()]
    return Selection(
        candidate[chosen].astype(np.int32),
        _agreeing(roles, verb[chosen], options.start[chosen], options.end[chosen]),
        options.start[chosen],
        options.end[chosen],
        probabilities[row, role][chosen],
    )


def _agreeing(roles: list[str], verb: Ints, start: Ints, end: Ints) -> list[str]:
    """The roles, with each relative pronoun's made that of the core argument just before it."""
    for at in range(1, len(roles)):
        if roles[at].startswith("R-") and is_core(roles[at][2:]) and is_core(roles[at - 1]):
            follows = verb[at] == verb[at - 1] and start[at] - end[at - 1] <= 1  # a comma at most
            roles[at] = f"R-{roles[at - 1]}" if follows else roles[at]
    return roles


def calibrated(calibration: Calibration, probability: np.ndarray) -> NDArray[np.float64]:
    return sigmoid(calibration.slope * log_odds(probability) + calibration.intercept)


def join_pieces(batch: Batch, verbs: Ints, arguments: Arguments) -> Arguments:
    """Join each continuation to the piece before it, if only punctuation lies between them."""
    verb, role, start, end, confidence = arguments
    joins = np.zeros(len(role), np.bool_)
    for at in range(1, len(role)):
        if role[at].startswith("C-") and verb[at] == verb[at - 1]:
            joins[at] = (
                role[at - 1] in (role[at], base_role(role[at]))
                and batch.is_punctuation[end[at - 1] : start[at]].all()
                and not end[at - 1] <= verbs[verb[at]] < start[at]
            )
    first = np.flatnonzero(~joins)
    verb, start, end = verb[first], start[first], np.maximum.reduceat(end, first)
    joined = np.logical_or.reduceat(joins, first)
    # A neighbour may hold the punctuation that a joined span would take.
    follows = np.flatnonzero(verb[1:] == verb[:-1]) + 1
    floor, ceiling = np.zeros_like(start), np.full_like(end, len(batch.words))
    floor[follows], ceiling[follows - 1] = end[follows - 1], start[follows]
    if joined.any():
        settled = settle_edges(batch, verbs[verb[joined]], start[joined], end[joined])
        end[joined] = np.minimum(settled[1], ceiling[joined])
        floor[follows] = end[follows - 1]
        start[joined] = np.maximum(settled[0], floor[joined])
    roles = [role[at] for at in first.tolist()]
    whole = Arguments(verb, roles, start, end, np.minimum.reduceat(confidence, first))
    return with_quotations(whole, wrapped_quotations(batch, verbs))


def with_quotations(arguments: Arguments, quotations: Quotations) -> Arguments:
    """Make a quotation round its verb `ARG1` and `C-ARG1`, in place of whatever lay in it."""
    if not (quotations and arguments.role):
        return arguments
    rows = list(zip(*arguments, strict=True))
    for verb, (left, right) in sorted(quotations.items(), reverse=True):
        first, last = np.searchsorted(arguments.verb, [verb, verb + 1])
        aside = [
            (*row[:3], min(row[3], right[0]), row[4])
            for row in rows[first:last]
            if left[1] <= row[2] < right[0]
        ]
        if aside and all(base_role(row[1]) != "ARG1" for row in aside):
            confidence = min(row[4] for row in rows[first:last])
            halves = (verb, "ARG1", *left, confidence), (verb, "C-ARG1", *right, confidence)
            rows[first:last] = halves[0], *aside, halves[1]
    verb_of, roles, *edges, confidences = zip(*rows, strict=True)
    start, end = np.array(edges, np.int32)
    return Arguments(np.array(verb_of, np.int32), list(roles), start, end, np.array(confidences))
