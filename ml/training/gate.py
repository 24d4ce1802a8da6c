"""Decide whether a candidate model has earned the live one's place."""

import zlib
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from ml.disguises import clean
from ml.evaluation import Metrics, measure
from ml.scores import Floats

_RESAMPLES = 1000
_NOT_LETTERS = regex.compile(r"\P{L}+")


@dataclass(frozen=True)
class Outcome:
    passed: bool
    reason: str
    live: Metrics
    candidate: Metrics


def is_held_out(text: str) -> bool:
    """One text in four is the gate's for good, with its respellings, and never trains a model."""
    return zlib.crc32(_NOT_LETTERS.sub("", clean(text)).encode()) % 4 == 0


def compare(labels: ArrayLike, live: ArrayLike, candidate: ArrayLike, threshold: float) -> Outcome:
    """Compare two models' scores on held-out labels of both classes."""
    before, after = measure(labels, live, threshold), measure(labels, candidate, threshold)
    change = f"AUC {before.auc:.3f} → {after.auc:.3f} on {after.rows:,} held-out labels"
    gains = _resampled_gains(np.asarray(labels, bool), np.array([live, candidate]))
    if gains.mean() <= 0:
        return Outcome(False, f"It ranks no better than the live model ({change}).", before, after)
    if np.quantile(gains, 0.05) <= 0:
        return Outcome(False, f"Its gain could be chance ({change}).", before, after)
    if after.brier > before.brier:
        reason = f"It ranks better ({change}), but its scores are further from the decisions."
        return Outcome(False, reason, before, after)
    return Outcome(True, f"It ranks comments better than the live model ({change}).", before, after)


def _resampled_gains(labels: np.ndarray, scores: Floats) -> Floats:
    """A paired bootstrap of the gain in AUC: both models meet the same draws."""
    rng = np.random.default_rng(0)
    removed, kept = np.flatnonzero(labels), np.flatnonzero(~labels)
    gains = np.empty(_RESAMPLES)
    for draw in range(_RESAMPLES):
        rows = np.concatenate([rng.choice(removed, len(removed)), rng.choice(kept, len(kept))])
        live, candidate = rankdata(scores[:, rows], axis=1)[:, : len(removed)].mean(1)
        gains[draw] = (candidate - live) / len(kept)
    return gains
