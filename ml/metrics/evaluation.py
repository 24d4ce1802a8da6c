"""Metrics and curves of scores against labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score

Point = tuple[float, float]

_CALIBRATION_BANDS = 10
_PLOTTED_BANDS = 5
_PLOTTED_RECALLS = [step / 40 for step in range(1, 41)]


@dataclass(frozen=True)
class Metrics:
    """Classification metrics. One is None where it is undefined, such as AUC with one class."""

    rows: int
    positives: int
    auc: float | None
    average_precision: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    # The mean of both classes' F1.
    macro_f1: float | None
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
    bands = _bands(score, _CALIBRATION_BANDS)

    def share(of: np.ndarray, among: np.ndarray) -> float | None:
        return float(weight[of & among].sum() / total) if (total := weight[among].sum()) else None

    def f1_of(found: np.ndarray, wanted: np.ndarray) -> float:
        return float(
            2 * weight[found & wanted].sum() / (weight[found].sum() + weight[wanted].sum())
        )

    return Metrics(
        rows=len(truth),
        positives=int(truth.sum()),
        auc=float(roc_auc_score(truth, score, sample_weight=weight)) if ranked else None,
        average_precision=(
            float(average_precision_score(truth, score, sample_weight=weight)) if ranked else None
        ),
        precision=share(truth, among=flagged),
        recall=share(flagged, among=truth),
        f1=f1_of(flagged, truth) if truth.any() else None,
        macro_f1=(f1_of(flagged, truth) + f1_of(~flagged, ~truth)) / 2 if ranked else None,
        accuracy=float(np.average(flagged == truth, weights=weight)),
        calibration_error=float(
            np.abs(np.bincount(bands, (score - truth) * weight)).sum() / weight.sum()
        ),
        brier=float(np.average((score - truth) ** 2, weights=weight)),
    )


def curves(labels: ArrayLike, scores: ArrayLike, weights: ArrayLike) -> dict[str, list[Point]]:
    """Return points to plot. The labels must hold both classes."""
    truth, score, weight = np.asarray(labels, bool), np.asarray(scores), np.asarray(weights)
    precision, recall, _ = precision_recall_curve(truth, score, sample_weight=weight)
    bands = _bands(score, _PLOTTED_BANDS)
    return {
        "precision": [(x, round(float(precision[recall >= x].max()), 3)) for x in _PLOTTED_RECALLS],
        "calibration": [
            (
                round(float(np.average(score[rows], weights=weight[rows])), 3),
                round(float(np.average(truth[rows], weights=weight[rows])), 3),
            )
            for rows in (bands == band for band in np.unique(bands))
        ],
    }


def _bands(scores: np.ndarray, count: int) -> np.ndarray:
    bands: np.ndarray = np.minimum(scores * count, count - 1).astype(int)
    return bands
