"""Calibrate a classifier's logits on rows that it was not fitted to."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from ml.scores import Floats
from ml.serving.classifiers.classifier import Calibration


def fit_calibration(
    logits: Floats, answers: Sequence[int], stands_for: Sequence[float], classes: int
) -> Calibration:
    """One slope and a bias for each class, held near 1 and 0 where the rows say little."""
    logits, weights = np.reshape(logits, (-1, classes)), np.array(stands_for, float)
    # Scaled to their effective number, so that a few heavy rows do not pass for many.
    weights *= weights.sum() / ((weights**2).sum() or 1)

    def loss(change: Floats) -> float:
        fitted = log_softmax(logits * np.exp(change[0]) + change[1:], 1)
        return float(change @ change / 2 - weights @ fitted[range(len(logits)), answers])

    log_slope, *biases = minimize(loss, np.zeros(1 + classes), method="L-BFGS-B").x.tolist()
    return {"slope": float(np.exp(log_slope)), "biases": biases}
