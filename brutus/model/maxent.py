"""A maximum-entropy model over hashed features."""

from collections.abc import Sequence

import numpy as np

from brutus.core.arrays import Floats, Hashes, Ints, kernel


class FeatureIndex:
    """Numbers a sorted set of hashed features."""

    def __init__(self, keys: Hashes) -> None:
        self._ended = np.append(keys, np.uint64(2**64 - 1))  # so that every search stops
        self.keys = self._ended[:-1]
        # Hashes are uniform, so their top bits lead to within a key or two of the right one.
        bits = len(keys).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        counts = np.bincount((keys >> self._shift).astype(np.intp), minlength=1 << bits)
        self._first = np.concatenate([[0], counts.cumsum()]).astype(np.int32)

    def find(self, features: Hashes) -> Ints:
        """The number of each feature [rows, templates], or -1 if it is unknown or did not fire."""
        return _find(self._ended, self._first, self._shift, features)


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
    """Three passes, so that the first two have no branch and their cache misses overlap."""
    found = np.empty(features.shape, np.int32)
    for row in range(len(features)):
        wanted, place = features[row], found[row]
        for at in range(len(wanted)):
            place[at] = first[np.int64(wanted[at] >> shift)]
        for at in range(len(wanted)):
            place[at] += keys[place[at]] < wanted[at]
        for at in range(len(wanted)):
            key = place[at]
            while keys[key] < wanted[at]:
                key += 1
            place[at] = key if (keys[key] == wanted[at]) & (key < len(keys) - 1) else -1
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
