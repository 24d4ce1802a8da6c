"""Calibrate a model's logits, on rows that it was not fitted to.

A community may have few such rows, so the fits are penalised towards changing nothing: Platt
scaling for a head, and temperature scaling for a classifier with any number of classes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from ml.scores import Floats
from ml.serving.classifiers.classifier import TemperatureScaling
from ml.serving.head import Head
from ml.training.logistic import OffsetRegression

_PLATT_L2_PENALTY = 2
# The logit's scale as a feature: the smaller, the closer the slope stays to 1.
_LOGIT_FEATURE_SCALE = 0.15


class PlattScaling(NamedTuple):
    slope: float
    intercept: float

    def apply(self, logits: Floats) -> Floats:
        return self.slope * logits + self.intercept

    def fold_into(self, head: Head) -> Head:
        """Return a head, in single precision, whose logits are this head's after calibration."""
        parts = (
            self.slope * head.ngram_weights,
            self.slope * head.stage_weights,
            self.apply(head.bias),
        )
        return Head(*(part.astype(np.float32) for part in (*parts, head.blend)))


def fit_penalised_platt_scaling(logits: Floats, targets: Floats, weights: Floats) -> PlattScaling:
    """Fit a slope and an intercept, with an L2 penalty towards 1 and 0."""
    columns = np.column_stack([logits * _LOGIT_FEATURE_SCALE, np.ones_like(logits)])
    total, squares = _effective_size_ratio(weights)
    regression = OffsetRegression.of_dense(columns, logits, targets, weights * total / squares)
    on_logits, intercept = regression.fit(_PLATT_L2_PENALTY)
    return PlattScaling(1 + on_logits * _LOGIT_FEATURE_SCALE, intercept)


def fit_temperature_scaling(
    logits: Floats, labels: Sequence[int], sampling_weights: Sequence[float], classes: int
) -> TemperatureScaling:
    """Fit one slope and a bias for each class, with an L2 penalty towards 1 and 0."""
    logits, weights = np.reshape(logits, (-1, classes)), np.array(sampling_weights, float)
    total, squares = _effective_size_ratio(weights)
    weights *= total / squares

    def loss(change: Floats) -> float:
        fitted = log_softmax(logits * np.exp(change[0]) + change[1:], 1)
        return float(change @ change / 2 - weights @ fitted[range(len(logits)), labels])

    log_slope, *biases = minimize(loss, np.zeros(1 + classes), method="L-BFGS-B").x.tolist()
    return {"slope": float(np.exp(log_slope)), "biases": biases}


def _effective_size_ratio(weights: Floats) -> tuple[float, float]:
    """Return, as a fraction, the factor that makes weights sum to their effective sample size.

    Without it a few heavy rows would pass for many, and outweigh the penalty.
    """
    return float(weights.sum()), float((weights**2).sum()) or 1
