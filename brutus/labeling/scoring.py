"""The distributions that the four maximum-entropy models give."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Ints
from brutus.core.errors import ModelError
from brutus.features.extraction import Features
from brutus.labeling.inputs import (
    Menu,
    Rows,
    candidate_rows,
    mapping_menu,
    roleset_menu,
    with_mappings,
    with_senses,
)
from brutus.model.maxent import Maxent
from brutus.model.model import Model


class Choices(NamedTuple):
    """A distribution over each verb's options."""

    first: Ints  # [verbs + 1]
    name: list[str]  # [options]
    log_probability: Floats  # [options]

    def best(self) -> list[str]:
        verb = np.repeat(np.arange(len(self.first) - 1), np.diff(self.first))
        ranked = np.lexsort((-self.log_probability, verb))
        return [self.name[option] for option in ranked[self.first[:-1]].tolist()]


class RoleScores(NamedTuple):
    mappings: list[str]  # [verbs]
    argument: Floats  # [candidates], the probability that the word heads an argument
    role: Floats  # [candidates, roles], the log-probability of each role if it does


def score_rolesets(model: Model, features: Features, given: Flags) -> Choices:
    return choose(model.steps["roleset"], roleset_menu(model.lexicon, features, given))


def score_roles(model: Model, features: Features, rolesets: Sequence[str]) -> RoleScores:
    """Map each verb's slots, then identify and label its candidates."""
    features = with_senses(features, list(map(model.lexicon.sense, rolesets)))
    mappings = choose(model.steps["mapping"], mapping_menu(model.lexicon, features)).best()
    rows = candidate_rows(with_mappings(features, mappings))
    roles = score(model.steps["labeler"], rows)
    roles -= roles.max(axis=1, keepdims=True)
    roles -= np.log(np.exp(roles).sum(axis=1, keepdims=True))
    return RoleScores(mappings, sigmoid(score(model.steps["identifier"], rows)[:, 0]), roles)


def choose(step: Maxent, menu: Menu) -> Choices:
    """Each option's probability of being the one, normalised over its verb's options."""
    fit = -np.logaddexp(0, -score(step, menu.rows)[:, 0])
    total = np.logaddexp.reduceat(fit, menu.first[:-1])
    return Choices(menu.first, menu.name, fit - total[menu.rows.verb])


def score(step: Maxent, rows: Rows) -> Floats:
    if not len(rows.verb):
        return np.zeros((0, step.weights.shape[1]), np.float32)
    if missing := [name for name in step.measures if name not in rows.measures]:
        raise ModelError(f"this model reads measures that nothing supplied: {', '.join(missing)}")
    return step.score(rows.hashed(step.templates), [rows.measures[name] for name in step.measures])


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -log_odds))


def log_odds(probability: np.ndarray) -> np.ndarray:
    probability = np.clip(probability.astype(np.float64), 1e-6, 1 - 1e-6)
    return np.log(probability) - np.log1p(-probability)
