"""Decide whether a candidate model has earned the live one's place."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ml.scores import Floats

_RESAMPLES = 1000
_SURE = 0.9
_SERIOUS_LOSS = 0.25


@dataclass(frozen=True)
class Check:
    passed: bool
    reason: str


@dataclass(frozen=True)
class Trial:
    """Held-out labels of both classes, what each stands for, and two models' scores."""

    labels: np.ndarray
    weights: Floats
    live: Floats
    candidate: Floats


def ranks_better(trial: Trial) -> Check:
    """A paired bootstrap of AUC: both models meet the same draws."""
    places = [np.unique(scores, return_inverse=True)[1] for scores in (trial.live, trial.candidate)]

    def aucs(weights: Floats) -> list[float]:
        return [_auc(trial.labels, place, weights) for place in places]

    wins = float(np.mean([candidate > live for live, candidate in map(aucs, _draws(trial))]))
    before, after = aucs(trial.weights)
    change = f"AUC {before:.3f} → {after:.3f} on {len(trial.labels):,} held-out labels"
    if after <= before:
        return Check(False, f"It ranks comments no better than the live model ({change}).")
    if wins < _SURE:
        return Check(False, f"Its gain in ranking could be chance ({change}).")
    return Check(True, f"It ranks comments better than the live model ({change}).")


def catches_as_much(trial: Trial, threshold: float) -> Check:
    queue = trial.weights[trial.live >= threshold].sum()
    before, after = (_recall(trial, scores, queue) for scores in (trial.live, trial.candidate))
    passed = round(after, 6) >= round(before, 6)
    return Check(
        passed,
        f"With a queue of the same size it catches {'no less' if passed else 'less'} of what "
        f"moderators remove ({before:.0%} → {after:.0%}).",
    )


def is_as_well_calibrated(trial: Trial) -> Check:
    before, after = (
        np.average((scores - trial.labels) ** 2, weights=trial.weights)
        for scores in (trial.live, trial.candidate)
    )
    worse_by = (trial.candidate - trial.labels) ** 2 - (trial.live - trial.labels) ** 2
    passed = bool(np.mean([weights @ worse_by > 0 for weights in _draws(trial)]) < _SURE)
    return Check(
        passed,
        f"Its scores are {'not clearly' if passed else 'clearly'} further from the decisions "
        f"(Brier score {before:.3f} → {after:.3f}).",
    )


def behaves(base: dict[str, float], candidate: dict[str, float]) -> Check:
    """Measured against the base model, so that small losses cannot add up over versions."""
    lost = [
        f"{name} ({base[name]:.0%} → {share:.0%} right)"
        for name, share in candidate.items()
        if base[name] - share > _SERIOUS_LOSS
    ]
    if lost:
        return Check(False, f"It has become much worse at {' and '.join(lost)}.")
    return Check(True, f"It still handles {', '.join(candidate)}.")


def _draws(trial: Trial) -> Iterator[Floats]:
    """Exponential weights are the bootstrap's smooth form, in which no draw lacks a class."""
    rng = np.random.default_rng(0)
    return (trial.weights * rng.exponential(size=len(trial.labels)) for _ in range(_RESAMPLES))


def _auc(labels: np.ndarray, places: np.ndarray, weights: Floats) -> float:
    """From ranks that are worked out once, as scikit-learn would sort for every draw."""
    removed, kept = (np.bincount(places, weights * side) for side in (labels, ~labels))
    return float(removed @ (kept.cumsum() - kept / 2) / (removed.sum() * kept.sum()))


def _recall(trial: Trial, scores: Floats, queue: float) -> float:
    worst_first = np.argsort(-scores, kind="stable")
    weights = trial.weights[worst_first]
    caught = (weights * trial.labels[worst_first]).cumsum()
    return float(np.interp(queue, [0, *weights.cumsum()], [0, *caught]) / caught[-1])
