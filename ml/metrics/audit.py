"""Draw an audit by score band, and estimate a share from what it finds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from ml.scores import Floats

_BAND_EDGES = (0.005, 0.02, 0.05, 0.2)
# Doubtful bands are drawn more, as most missed abuse is there. But no band is drawn much less
# than the rest, as what the model is blind to would be in the lowest, with the early exits.
_BAND_RATES = np.array([1, 1.3, 1.6, 1.8, 2])


@dataclass(frozen=True)
class Estimate:
    """A share, with its 95% interval."""

    share: float
    low: float
    high: float
    checked: int


def chances(scores: ArrayLike, share: float, usual_scores: ArrayLike) -> Floats:
    """Return each score's chance of being drawn, such that `share` of usual traffic is."""
    rates, usual = (
        _BAND_RATES[np.digitize(np.asarray(some), _BAND_EDGES)] for some in (scores, usual_scores)
    )
    drawn: Floats = np.minimum(share * rates / usual.mean(), 1)
    return drawn


def estimate(found: ArrayLike, inclusion_chances: ArrayLike) -> Estimate | None:
    """Estimate the share of positives, weighting each by one over its chance of being drawn.

    The interval is Korn and Graubard's: the exact binomial one, at the sample's effective size.
    """
    hits, weights = np.asarray(found, float), 1 / np.asarray(inclusion_chances, float)
    if not len(hits):
        return None
    weights /= weights.sum()
    share = float(np.average(hits, weights=weights))
    variance = ((weights * (hits - share)) ** 2).sum()
    size = share * (1 - share) / variance if 0 < hits.sum() < len(hits) else 1 / (weights**2).sum()
    yes, no = share * size, (1 - share) * size
    return Estimate(
        share=share,
        low=float(betaincinv(yes, no + 1, 0.025)) if hits.any() else 0,
        high=1 if hits.all() else float(betaincinv(yes + 1, no, 0.975)),
        checked=len(hits),
    )
