"""Find the score from which labels prove that flags are nearly always right."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

_THRESHOLDS = np.arange(50, 100) / 100
# Stricter than the 95% that is promised, as many thresholds are tried.
_CONFIDENCE = 0.995
_CONFIDENCE_TO_DISPROVE = 0.95


@dataclass(frozen=True)
class Proof:
    threshold: float
    # The labels at or above it, and how many of them are "keep".
    labels: int
    errors: int


def lowest_proven(scores: ArrayLike, labels: ArrayLike, precision: float) -> Proof | None:
    """Return the lowest threshold whose Clopper-Pearson bound on errors is within the precision.

    The scores must be from a model that had not seen the labels.
    """
    above = np.asarray(scores) >= _THRESHOLDS[:, None]
    counts, errors = above.sum(1), (above & ~np.asarray(labels, bool)).sum(1)
    proven = betaincinv(errors + 1, (counts - errors).clip(1e-9), _CONFIDENCE) <= 1 - precision
    if not proven.any():
        return None
    first = proven.argmax()
    return Proof(float(_THRESHOLDS[first]), int(counts[first]), int(errors[first]))


def is_disproven(checked: int, errors: int, precision: float) -> bool:
    """Whether so many errors are too many to be chance, if the precision held."""
    least = betaincinv(errors, checked - errors + 1, 1 - _CONFIDENCE_TO_DISPROVE) if errors else 0
    return bool(least > 1 - precision)
