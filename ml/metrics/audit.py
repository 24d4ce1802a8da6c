"""Draw comments with known chances, and estimate a share from what people say of them."""

import random
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from ml.scores import Floats

# What the model is blind to has the lowest scores, so none of those may be out of reach.
_LEAST_WEIGHT = 0.05


@dataclass(frozen=True)
class Estimate:
    """A share, with its 95% interval."""

    share: float
    low: float
    high: float
    checked: int


def chances(scores: ArrayLike, count: float) -> Floats:
    """Return each score's chance of being among `count` draws: higher where the model doubts."""
    weights = np.sqrt(np.asarray(scores, float)) + _LEAST_WEIGHT
    drawn: Floats = np.minimum(count * weights / weights.sum(), 1)
    return drawn


def draw(inclusion_chances: Floats) -> np.ndarray:
    """Return the indices of a systematic sample, whose size is the chances' sum, rounded."""
    return np.flatnonzero(np.diff((inclusion_chances.cumsum() + random.random()) // 1, prepend=0))


def estimate(found: ArrayLike, inclusion_chances: ArrayLike) -> Estimate | None:
    """Estimate the share of positives, weighting each by one over its chance of being drawn.

    The interval is the exact binomial one at the sample's effective size, after Korn and Graubard.
    """
    hits, weights = np.asarray(found, float), 1 / np.asarray(inclusion_chances, float)
    if not len(hits):
        return None
    weights /= weights.sum()
    share = float(np.average(hits, weights=weights))
    # At most Kish's size: light positives must not make a few checks pass for thousands.
    size = 1 / (weights**2).sum()
    if 0 < hits.sum() < len(hits):
        size = min(size, share * (1 - share) / ((weights * (hits - share)) ** 2).sum())
    yes, no = share * size, (1 - share) * size
    return Estimate(
        share=share,
        low=float(betaincinv(yes, no + 1, 0.025)) if hits.any() else 0,
        high=1 if hits.all() else float(betaincinv(yes + 1, no, 0.975)),
        checked=len(hits),
    )
