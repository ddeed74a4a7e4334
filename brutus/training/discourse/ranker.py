"""Fitting the mention ranker, on articles whose anaphors are labelled with their entities.

The labels do not say which mention an anaphor follows from, so the likelihood is summed over all
the candidates of the right entity. For an anaphor with no name, those are the candidates with none.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize

from brutus.core.arrays import Floats
from brutus.discourse.names.ranker import TABLE_SIZE, TABLES, Choices, Ranker, probabilities
from brutus.discourse.names.references import Reading, resolve
from brutus.training.discourse.articles import Article, Entity

_VARIANCE = 0.15
_ROUNDS = 2  # a mention that was not judged gets its entity from the round before


def fit_ranker(readings: Sequence[Reading], articles: Mapping[str, Article]) -> Floats:
    weights = np.zeros(len(TABLES) * TABLE_SIZE, np.float32)
    for _ in range(_ROUNDS):
        parts, right = zip(*(_examples(r, articles, weights) for r in readings), strict=True)
        weights = _maximise(
            Choices(
                np.concatenate([part.anaphor for part in parts]),
                np.concatenate([part.candidate for part in parts]),
                np.hstack([part.pair_features for part in parts]),
                np.hstack([part.own_features for part in parts]),
            ),
            np.concatenate(right),
        )
    return weights


def stored_ranker(weights: Floats) -> dict[str, tuple[list[int], list[float]]]:
    """For each table, the places that have a weight, and those weights."""
    tables = weights.astype(np.float64).round(2).reshape(len(TABLES), TABLE_SIZE)
    return {
        name: (np.flatnonzero(table).tolist(), table[table != 0].tolist())
        for name, table in zip(TABLES, tables, strict=True)
    }


def _examples(
    reading: Reading, articles: Mapping[str, Article], weights: Floats
) -> tuple[Choices, np.ndarray]:
    """The judged anaphors, and which of their choices are right."""
    view, ranker = reading.view, Ranker(*reading)
    guessed = resolve(reading, weights).entity
    heads = [
        articles[view.documents[document].id].heads.get(start)
        for document, start in zip(view.tokens.document, view.tokens.start, strict=True)
    ]

    def agrees(token: int, entity: Entity | None) -> bool:
        if (head := heads[token]) and head.kind != "name":
            return head.entity == entity
        if guessed[token] < 0 or entity is None:
            return guessed[token] < 0 and entity is None
        is_same = head is not None and head.entity == entity
        return is_same or entity.is_called(reading.entities.name[guessed[token]])

    judged = {token: head for token in ranker.anaphors.tolist() if (head := heads[token])}
    choices = ranker.choices(np.array(list(judged), np.int32))
    right = np.zeros((len(judged), choices.candidate.shape[1] + 1), np.bool_)
    for row, head, candidates in zip(right, judged.values(), choices.candidate, strict=True):
        row[:-1] = [token >= 0 and agrees(token, head.entity) for token in candidates]
        row[-1] = head.entity is None or not row.any()
    return choices, right


def _maximise(choices: Choices, right: np.ndarray) -> Floats:
    used = np.union1d(choices.pair_features, choices.own_features)
    pair, own = (np.searchsorted(used, features).astype(np.int32) for features in choices[2:])
    compact = choices._replace(pair_features=pair, own_features=own)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances = probabilities(compact, weights).astype(np.float64)
        mass = (chances * right).sum(axis=1, keepdims=True) + 1e-30
        error = chances - chances * right / mass
        gradient = weights / _VARIANCE
        for features, part in ((pair, error[:, :-1][choices.candidate >= 0]), (own, error[:, -1])):
            gradient += np.bincount(features.ravel(), np.tile(part, len(features)), len(used))
        return weights @ weights / (2 * _VARIANCE) - np.log(mass).sum(), gradient

    best = minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B", options={"maxiter": 60})
    weights = np.zeros(len(TABLES) * TABLE_SIZE, np.float32)
    weights[used] = best.x
    return weights
