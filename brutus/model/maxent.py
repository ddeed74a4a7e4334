"""A maximum-entropy model over hashed features."""

from collections.abc import Iterable, Sequence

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
        """The number of each feature, or -1 if it is unknown or did not fire."""
        found = _find(self._ended, self._first, self._shift, features.ravel())
        return found.reshape(features.shape)


class Maxent:
    """`weights` has a column per class, and a row per key followed by one per measure."""

    def __init__(
        self, templates: Sequence[str], measures: Sequence[str], keys: Hashes, weights: Floats
    ) -> None:
        self.templates, self.measures = tuple(templates), tuple(measures)
        self.index, self.weights = FeatureIndex(keys), weights

    def score(self, blocks: Iterable[Hashes], measures: Sequence[Floats] = ()) -> Floats:
        """[rows, classes], from blocks of features [templates, rows] and each measure [rows]."""
        total = _sum_one if self.weights.shape[1] == 1 else _sum
        scores = np.concatenate([total(self.index.find(block), self.weights) for block in blocks])
        if measures:
            _add_measures(scores, np.array(measures, np.float32), self.weights[-len(measures) :])
        return scores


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
def _sum(found: Ints, weights: Floats) -> Floats:
    """[rows, classes]: the summed weights of `found` [templates, rows]."""
    scores = np.zeros((found.shape[1], weights.shape[1]), np.float32)
    known = np.empty(len(found) + 1, np.uint32)
    for row in range(len(scores)):
        count = 0
        for template in range(len(found)):  # no branch: it could not be predicted
            known[count] = found[template, row]
            count += found[template, row] >= 0
        # Four at a time, so that their cache misses overlap and a sum is stored less often.
        for at in range(0, count - 3, 4):
            a, b, c, d = known[at], known[at + 1], known[at + 2], known[at + 3]
            for label in range(weights.shape[1]):
                score = scores[row, label] + weights[a, label] + weights[b, label]
                scores[row, label] = score + weights[c, label] + weights[d, label]
        for at in range(count - count % 4, count):
            for label in range(weights.shape[1]):
                scores[row, label] += weights[known[at], label]
    return scores


@kernel
def _sum_one(found: Ints, weights: Floats) -> Floats:
    """`_sum` for one class, where an unknown feature is cheaper to multiply by 0 than to skip."""
    scores, flat = np.zeros(found.shape[1], np.float32), weights.reshape(-1)
    for template in range(len(found) if len(flat) else 0):
        for row in range(len(scores)):
            key = found[template, row]
            scores[row] += flat[np.uint32(max(key, 0))] * np.float32(key >= 0)
    return scores.reshape(-1, 1)


@kernel
def _add_measures(scores: Floats, values: Floats, weights: Floats) -> None:
    """`scores += values.T @ weights`, but BLAS would round a row according to its place."""
    for measure in range(len(values)):
        for row in range(len(scores)):
            for label in range(scores.shape[1]):
                scores[row, label] += weights[measure, label] * values[measure, row]
