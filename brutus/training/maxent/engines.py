"""What fits the weights of a maximum-entropy model."""

import warnings
from typing import Protocol

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from brutus.core.arrays import Floats, Ints

_TOLERANCE = 1e-4  # on the largest mean gradient


class Engine(Protocol):
    def __call__(self, rows: csr_matrix, classes: Ints, c: float, iterations: int) -> Floats:
        """Minimise `c` times the summed log loss plus half the squared weights, with no intercept.

        Classes are 0 to K-1 and all occur, and no column is constant. The weights are
        [columns, K], or for two classes [columns, 1], the log-odds of class 1.
        """


def fit_on_driver(rows: csr_matrix, classes: Ints, c: float, iterations: int) -> Floats:
    regression = LogisticRegression(
        alpha=1 / c, fit_intercept=False, max_iter=iterations, tol=_TOLERANCE
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the paper stops at a count, too
        regression.fit(rows, classes)
    return regression.coef_.T.astype(np.float32)
