"""How good scores are, against labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import average_precision_score, roc_auc_score

_CALIBRATION_BANDS = 10


@dataclass(frozen=True)
class Metrics:
    """A figure is None where the labels cannot give it, such as AUC with one class."""

    rows: int
    positives: int
    auc: float | None
    average_precision: float | None
    precision: float | None
    recall: float | None
    accuracy: float
    # The mean gap between a band of scores and the share of its rows that are positive.
    calibration_error: float
    brier: float


def measure(
    labels: ArrayLike, scores: ArrayLike, threshold: float, weights: ArrayLike | None = None
) -> Metrics:
    truth, score = np.asarray(labels, bool), np.asarray(scores, float)
    weight = np.ones(len(truth)) if weights is None else np.asarray(weights, float)
    flagged = score >= threshold
    ranked = weight[truth].sum() > 0 and weight[~truth].sum() > 0
    bands = np.minimum(score * _CALIBRATION_BANDS, _CALIBRATION_BANDS - 1).astype(int)

    def share(of: np.ndarray, among: np.ndarray) -> float | None:
        return float(weight[of & among].sum() / total) if (total := weight[among].sum()) else None

    return Metrics(
        rows=len(truth),
        positives=int(truth.sum()),
        auc=float(roc_auc_score(truth, score, sample_weight=weight)) if ranked else None,
        average_precision=(
            float(average_precision_score(truth, score, sample_weight=weight)) if ranked else None
        ),
        precision=share(truth, among=flagged),
        recall=share(flagged, among=truth),
        accuracy=float(np.average(flagged == truth, weights=weight)),
        calibration_error=float(
            np.abs(np.bincount(bands, (score - truth) * weight)).sum() / weight.sum()
        ),
        brier=float(np.average((score - truth) ** 2, weights=weight)),
    )
