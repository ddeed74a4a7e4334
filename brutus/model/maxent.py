"""A maximum-entropy model over hashed features."""

from collections.abc import Sequence

import numpy as np

from brutus.core.arrays import Floats, Hashes, Ints, kernel

_BLOCK = 256  # features whose keys all stay in the first-level cache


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
        found = _find(self._ended, self._first, self._shift, features.ravel())
        return found.reshape(features.shape)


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
    """The place in `keys` of each of `features` [features].

    The early passes over a block have no branch, so their cache misses overlap.
    """
    found = np.empty(len(features), np.int32)
    for block in range(0, len(features), _BLOCK):
        wanted, place = features[block : block + _BLOCK], found[block : block + _BLOCK]
        for at in range(len(wanted)):
            place[at] = first[wanted[at] >> shift]
        for _ in range(2):
            for at in range(len(wanted)):
                place[at] += keys[np.uint32(place[at])] < wanted[at]
        for at in range(len(wanted)):
            key = place[at]
            while keys[np.uint32(key)] < wanted[at]:
                key += 1
            known = (keys[np.uint32(key)] == wanted[at]) & (key < len(keys) - 1)
            place[at] = (key + 1) * known - 1
    return found


@kernel
def _score(found: Ints, values: Floats, weights: Floats) -> Floats:
    """Sum the weights of `found` [rows, templates] and of `values` [measures, rows]."""
    scores = np.zeros((len(found), weights.shape[1]), np.float32)
    known = np.empty(found.shape[1], np.uint32)
    for row in range(len(found)):
        count = 0
        for template in range(found.shape[1]):  # no branch: it could not be predicted
            known[count] = found[row, template]
            count += found[row, template] >= 0
        # Four at a time, so that their cache misses overlap and a sum is stored less often.
        for at in range(0, count - 3, 4):
            a, b, c, d = known[at], known[at + 1], known[at + 2], known[at + 3]
            for label in range(weights.shape[1]):
                score = scores[row, label] + weights[a, label] + weights[b, label]
                scores[row, label] = score + weights[c, label] + weights[d, label]
        for at in range(count - count % 4, count):
            for label in range(weights.shape[1]):
                scores[row, label] += weights[known[at], label]
        for measure in range(len(values)):
            key = len(weights) - len(values) + measure
            for label in range(weights.shape[1]):
                scores[row, label] += weights[key, label] * values[measure, row]
    return scores
