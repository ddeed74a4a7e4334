"""An engine that takes three passes over the data where L-BFGS takes a hundred."""

import numpy as np
from scipy.sparse import csr_matrix

from brutus.core.arrays import Floats, Ints, kernel

_PASSES = 3
_RATE = np.float32(0.12)
_DAMPING = 0.3  # where each weight's sum of squared gradients starts
_PRIOR_SHARE = 0.3  # stopping early does the rest of the prior's work


def fit_by_adagrad(rows: csr_matrix, classes: Ints, c: float, iterations: int) -> Floats:
    """AdaGrad (Duchi, Hazan and Singer 2011) in a fixed order. It stops short of the optimum."""
    random = np.random.default_rng(0)
    shape = rows.shape[1], 1 if classes.max() == 1 else classes.max() + 1
    weights, squares = np.zeros(shape, np.float32), np.full(shape, _DAMPING, np.float32)
    # Each occurrence of a feature pays its share of the prior, so that updates stay sparse.
    occurrences = np.maximum(np.bincount(rows.indices, minlength=shape[0]), 1)
    decay = (_PRIOR_SHARE / c / occurrences).astype(np.float32)
    for _ in range(min(_PASSES, iterations)):
        order = random.permutation(len(classes))
        _descend(rows.indptr, rows.indices, rows.data, classes, order, decay, weights, squares)
    return weights


@kernel
def _descend(
    first: Ints,
    feature: Ints,
    value: Floats,
    classes: Ints,
    order: np.ndarray,
    decay: Floats,
    weights: Floats,
    squares: Floats,
) -> None:
    """One pass over CSR rows, updating `weights` and `squares` [features, classes]."""
    error = np.zeros(weights.shape[1], np.float32)
    for row in order:
        error[:] = 0
        for at in range(first[row], first[row + 1]):
            weight, size = weights[feature[at]], value[at]
            for label in range(len(error)):
                error[label] += weight[label] * size
        if len(error) == 1:
            error[0] = 1 / (1 + np.exp(-error[0])) - classes[row]
        else:
            error[:] = np.exp(error - error.max())
            error /= error.sum()
            error[classes[row]] -= 1
        for at in range(first[row], first[row + 1]):
            weight, square = weights[feature[at]], squares[feature[at]]
            size, pull = value[at], decay[feature[at]]
            for label in range(len(error)):
                gradient = error[label] * size + pull * weight[label]
                square[label] += gradient * gradient
                weight[label] -= _RATE * gradient / np.sqrt(square[label])
