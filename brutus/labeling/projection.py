"""The paper's last step, for a model with no span ranker: a headword's phrase is its argument."""

import numpy as np

from brutus.core.arrays import Ints
from brutus.core.propositions import LIGHT_VERB_NOUN, base_role, is_core
from brutus.core.strings import Strings
from brutus.features.batch import Batch
from brutus.features.candidates import Candidates
from brutus.features.edges import settle_edges
from brutus.labeling.decoding import Arguments
from brutus.labeling.scoring import Headwords, log_odds, role_probabilities, sigmoid
from brutus.model.model import Model

_LEAST_PROBABILITY = 0.1  # a role below this is not worth its risk, even if no other is left


def project_roles(
    model: Model, candidates: Candidates, headwords: Headwords
) -> tuple[Arguments, np.ndarray]:
    """Each likely candidate's phrase with each likely role, and what each gains, for `decode`."""
    likely = np.flatnonzero(headwords.identified >= _LEAST_PROBABILITY)
    shares = role_probabilities(model, headwords, likely)
    probabilities = shares * headwords.identified[likely, None]
    row, number = np.nonzero(probabilities >= _LEAST_PROBABILITY)
    candidate, role = likely[row], Strings(number.astype(np.int32), model.roles)
    verb, word, start, end = (values[candidate] for values in candidates)
    alone, line = role.equals(LIGHT_VERB_NOUN), model.description.calibration
    confidence = sigmoid(line.slope * log_odds(probabilities[row, number]) + line.intercept)
    spans = np.where(alone, word, start), np.where(alone, word + 1, end)
    gain = np.log(shares[row, number]) + log_odds(headwords.identified[candidate])
    return Arguments(verb, role, *spans, confidence, candidate), gain


def join_pieces(batch: Batch, verbs: Ints, arguments: Arguments) -> Arguments:
    """Join each continuation to the piece before it, if only punctuation lies between them.

    A relative pronoun also takes the role of the core argument just before it.
    """
    verb, _, start, end, confidence, _ = arguments
    role, joins = arguments.role.tolist(), np.zeros(len(verb), np.bool_)
    dependent = arguments.role.map(lambda name: name != base_role(name), np.bool_)
    for at in (np.flatnonzero(dependent[1:] & (verb[1:] == verb[:-1])) + 1).tolist():
        if role[at].startswith("C-"):
            joins[at] = (
                role[at - 1] in (role[at], base_role(role[at]))
                and batch.is_punctuation[end[at - 1] : start[at]].all()
                and not end[at - 1] <= verbs[verb[at]] < start[at]
            )
        elif is_core(role[at][2:]) and is_core(role[at - 1]) and start[at] - end[at - 1] <= 1:
            role[at] = f"R-{role[at - 1]}"
    first = np.flatnonzero(~joins)
    verb, start, end = verb[first], start[first], np.maximum.reduceat(end, first)
    joined = np.logical_or.reduceat(joins, first)
    # A neighbour may hold the punctuation that a joined span would take.
    follows = np.flatnonzero(verb[1:] == verb[:-1]) + 1
    floor, ceiling = np.zeros_like(start), np.full_like(end, len(batch.words))
    ceiling[follows - 1] = start[follows]
    settled = settle_edges(batch, verbs[verb[joined]], start[joined], end[joined])
    end[joined] = np.minimum(settled[1], ceiling[joined])
    floor[follows] = end[follows - 1]
    start[joined] = np.maximum(settled[0], floor[joined])
    confidence = np.minimum.reduceat(confidence, first)
    return Arguments(verb, Strings.of(role).at(first), start, end, confidence, arguments.row[first])
