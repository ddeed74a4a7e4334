"""The distributions that the roleset model and the paper's three models give."""

from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Ints, owners_of
from brutus.core.errors import ModelError
from brutus.core.parses import Scores
from brutus.core.propositions import VERB
from brutus.core.strings import Strings
from brutus.features.extraction import Features
from brutus.labeling.decoding import allowed_roles
from brutus.labeling.rows import (
    Choices,
    Rows,
    candidate_rows,
    mapping_choices,
    roleset_choices,
    with_mappings,
    with_senses,
)
from brutus.model.maxent import Maxent
from brutus.model.model import Model


class Headwords(NamedTuple):
    """What the mapping model and the identifier say of each verb's candidates."""

    rows: Rows  # [candidates]
    mappings: Strings  # [verbs]
    allowed: Flags  # [verbs, roles]
    identified: Floats  # [candidates], the probability that the word heads an argument


def best_rolesets(
    model: Model, features: Features, sure: Flags, scores: Scores | None = None
) -> Strings:
    """A word that is `sure` to be a predicate is never taken for an auxiliary."""
    choices = roleset_choices(model.lexicon, features, sure)
    if not scores:
        return best_option(model.steps["roleset"], choices)
    verbs = np.flatnonzero(scores.kinds == VERB)
    logits = roleset_logits(scores, verbs[choices.rows.verb], choices.option)
    return best_option(model.steps["roleset"], choices, logits)


def roleset_logits(scores: Scores, predicate: np.ndarray, rolesets: Strings) -> Floats:
    """The network's score for each pair of a predicate and a roleset; 0 for one it never saw."""
    vectors = scores.roleset_vectors[rolesets.map(lambda r: scores.rolesets.get(r, -1), int)]
    return (scores.senses[predicate] * vectors).sum(axis=1)


def identify(model: Model, features: Features, rolesets: Strings) -> Headwords:
    features = with_senses(model.lexicon, features, rolesets)
    mappings = best_option(model.steps["mapping"], mapping_choices(model.lexicon, features))
    rows = candidate_rows(with_mappings(features, mappings))
    allowed = allowed_roles(model.lexicon, rolesets, model.roles)
    return Headwords(rows, mappings, allowed, sigmoid(score(model.steps["identifier"], rows)[:, 0]))


def role_probabilities(model: Model, headwords: Headwords, candidates: np.ndarray) -> Floats:
    """[candidates, roles], among the roles of the verb's roleset, if the word heads an argument."""
    rows = headwords.rows.take(candidates)
    logits = score(model.steps["labeler"], rows)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True)) * headwords.allowed[rows.verb]
    return odds / np.maximum(odds.sum(axis=1, keepdims=True), 1e-30)


def best_option(step: Maxent, choices: Choices, bonus: Floats | None = None) -> Strings:
    """Each verb's first option with the highest log-probability plus `bonus`."""
    fit = score(step, choices.rows)[:, 0]
    if bonus is not None:
        fit = bonus + np.log(sigmoid(fit))
    return choices.option.take(first_best(fit, choices.first))


def first_best(fit: Floats, first: Ints) -> np.ndarray:
    """The first row with the highest fit in each run of rows. `first` is their `offsets_of`."""
    best = np.flatnonzero(~(fit < np.maximum.reduceat(fit, first[:-1])[owners_of(first)]))
    return best[np.searchsorted(best, first[:-1])]


def score(step: Maxent, rows: Rows) -> Floats:
    if not len(rows.verb):
        return np.zeros((0, step.weights.shape[1]), np.float32)
    if missing := [name for name in step.measures if name not in rows.measures]:
        raise ModelError(f"this model reads measures that nothing supplied: {', '.join(missing)}")
    return step.score(rows.blocks(step.templates), [rows.measures[name] for name in step.measures])


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds.clip(-80)))


def log_odds(probability: np.ndarray) -> np.ndarray:
    probability = np.clip(probability.astype(np.float64), 1e-6, 1 - 1e-6)
    return np.log(probability) - np.log1p(-probability)
