"""One maximum-entropy model from hashed rows, whatever the engine."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, hstack

from brutus.core.arrays import Flags, Floats, Hashes, Ints
from brutus.core.settings.fitting import FitSettings
from brutus.labeling.rows import Choices, Rows
from brutus.model.maxent import FeatureIndex, Maxent
from brutus.training.maxent.engines import Engine


@dataclass(frozen=True)
class Fitter:
    """The paper's toolkit keeps a weight vector per class, each with a Gaussian prior."""

    settings: FitSettings
    engine: Engine

    def binary(self, templates: Sequence[str], rows: Rows, holds: Flags, variance: float) -> Maxent:
        features = rows.hashed(templates)
        keys = self._common(features, self.settings.max_identifier_features)
        return self._binary(templates, rows, features, keys, holds, variance)

    def choice(
        self, templates: Sequence[str], choices: Choices, answers: np.ndarray, variance: float
    ) -> Maxent:
        """A model of whether an option is its verb's answer."""
        verb = choices.rows.verb
        right = np.array(choices.option.tolist(), object) == answers[verb]
        contested = np.diff(choices.first)[verb] > 1
        features, right = choices.rows.hashed(templates)[contested], right[contested]
        # Only pairs of a feature and an option that occur together get a weight.
        keys = self._common(features)
        supported = FeatureIndex(keys).find(features[right])
        keys = keys[np.unique(supported[supported >= 0])]
        return self._binary(templates, choices.rows, features, keys, right, variance)

    def multinomial(
        self, templates: Sequence[str], rows: Rows, classes: Ints, variance: float
    ) -> Maxent:
        features = rows.hashed(templates)
        keys = self._common(features, self.settings.max_labeler_features)
        count = classes.max() + 1
        # Two vectors of variance v are one vector of variance 2v, which is what an engine fits.
        weights = self._fit(rows, features, keys, classes, variance * (2 if count == 2 else 1))
        if count == 2:
            weights = np.hstack([np.zeros_like(weights), weights])
        return Maxent(templates, list(rows.measures), keys, weights)

    def _binary(
        self,
        templates: Sequence[str],
        rows: Rows,
        features: Hashes,
        keys: Hashes,
        holds: Flags,
        variance: float,
    ) -> Maxent:
        weights = self._fit(rows, features, keys, holds.astype(np.int32), 2 * variance)
        return Maxent(templates, list(rows.measures), keys, weights)

    def _common(self, features: Hashes, most: int | None = None) -> Hashes:
        """The features that are neither rare nor on every row, sorted."""
        keys, counts = np.unique(features, return_counts=True)
        useful = (
            (keys != 0) & (counts >= self.settings.min_feature_count) & (counts < len(features))
        )
        keys, counts = keys[useful], counts[useful]
        return np.sort(keys[np.argsort(-counts, kind="stable")[:most]])

    def _fit(self, rows: Rows, features: Hashes, keys: Hashes, classes: Ints, c: float) -> Floats:
        matrix = _indicators(FeatureIndex(keys).find(features), len(keys))
        if rows.measures:
            measures = csr_matrix(np.stack(list(rows.measures.values()), axis=1))
            matrix = hstack([matrix, measures], "csr", np.float32)
        if len(np.unique(classes)) < 2 or not matrix.shape[1]:
            count = classes.max(initial=0) + 1
            return np.zeros((matrix.shape[1], count if count > 2 else 1), np.float32)
        weights = self.engine(matrix, classes, c, self.settings.iterations)
        return np.ascontiguousarray(weights.astype(np.float16), np.float32)  # as it will be stored


def _indicators(found: Ints, columns: int) -> csr_matrix:
    found.sort(axis=1)
    fires = found >= 0
    first = np.concatenate([[0], fires.sum(axis=1).cumsum()])
    indices = found[fires]
    return csr_matrix((np.ones(len(indices), np.float32), indices, first), (len(found), columns))
