"""Whether an argument given a confidence of 0.9 is right nine times in ten."""

from dataclasses import dataclass, field

import numpy as np

from brutus.evaluation.counts import Counts

BINS = 10
THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.95)


@dataclass
class Calibration:
    """Each predicted argument's confidence and verdict, and the number of gold arguments."""

    confidences: list[float] = field(default_factory=list)
    verdicts: list[bool] = field(default_factory=list)
    gold: int = 0

    @property
    def expected_error(self) -> float:
        """The gap between confidence and accuracy, averaged over bins of equal width. 0 to 1."""
        confidences = np.array(self.confidences)
        bins = np.minimum(confidences * BINS, BINS - 1).astype(int)
        gaps = np.bincount(bins, confidences - np.array(self.verdicts), BINS)
        return float(np.abs(gaps).sum() / max(len(confidences), 1))

    def at(self, threshold: float) -> Counts:
        """The scores left after dropping every argument below this confidence."""
        pairs = zip(self.confidences, self.verdicts, strict=True)
        kept = [verdict for confidence, verdict in pairs if confidence >= threshold]
        return Counts(sum(kept), len(kept) - sum(kept), self.gold - sum(kept))
