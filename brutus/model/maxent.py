"""A maximum-entropy model over hashed features."""

from collections.abc import Sequence

import numpy as np

from brutus.core.arrays import Floats, Hashes, Ints, kernel


class FeatureIndex:
    """Numbers a sorted set of hashed features."""

    def __init__(self, keys: Hashes) -> None:
        self.keys = keys
        # Hashes are uniform, so their top bits lead to within a key or two of the right one.
        bits = len(keys).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        counts = np.bincount((keys >> self._shift).astype(np.intp), minlength=1 << bits)
        self._first = np.concatenate([[0], counts.cumsum()]).astype(np.int32)

    def find(self, features: Hashes) -> Ints:
        """The number of each feature [rows, templates], or -1 if it is unknown or did not fire."""
        return _find(self.keys, self._first, self._shift, features)


class Maxent:
    """`weights` has a column per class, and a row per key followed by one per measure."""

    def __init__(
        self, templates: Sequence[str], measures: Sequence[str], keys: Hashes, weights: Floats
    ) -> None:
        self.templates, self.measures = tuple(templates), tuple(measures)
        self.index, self.weights = FeatureIndex(keys), weights

    def score(self, features: Hashes, measures: Sequence[Floats] = ()) -> Floats:
        """[rows, classes], from features [rows, templates] and each measure's values [rows]."""
        values = np.array(measures, np.float32).reshape(len(self.measures), len(features))
        return _score(self.index.find(features), values, self.weights)


@kernel
def _find(keys: Hashes, first: Ints, shift: np.uint64, features: Hashes) -> Ints:
    found = np.full(features.shape, -1, np.int32)
    for row in range(features.shape[0]):
        for template in range(features.shape[1]):
            feature = features[row, template]
            bucket = np.int64(feature >> shift)
            for at in range(first[bucket], first[bucket + 1]):
                if keys[at] == feature:
                    found[row, template] = at
    return found


@kernel
def _score(found: Ints, values: Floats, weights: Floats) -> Floats:
    """Sum the weights of `found` [rows, templates] and of `values` [measures, rows]."""
    scores = np.zeros((len(found), weights.shape[1]), np.float32)
    for row in range(len(found)):
        score = scores[row]
        for template in range(found.shape[1]):
            if found[row, template] >= 0:
                weight = weights[found[row, template]]
                for label in range(len(score)):
                    score[label] += weight[label]
        for measure in range(len(values)):
            weight = weights[len(weights) - len(values) + measure]
            for label in range(len(score)):
                score[label] += weight[label] * values[measure, row]
    return scores
