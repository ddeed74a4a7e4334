"""Confidence that means what it says."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from brutus.core.arrays import Flags
from brutus.labeling.scoring import log_odds
from brutus.model.model import Calibration

_FEWEST_OF_EACH = 20  # right and wrong arguments; fewer say nothing


def fit_calibration(probability: np.ndarray, right: Flags) -> Calibration:
    """Platt's scaling, from the probabilities of held-out arguments and which were right."""
    if min(right.sum(), (~right).sum()) < _FEWEST_OF_EACH:
        return Calibration()
    line = LogisticRegression().fit(log_odds(probability)[:, None], right)
    return Calibration(round(float(line.coef_[0, 0]), 4), round(float(line.intercept_[0]), 4))
