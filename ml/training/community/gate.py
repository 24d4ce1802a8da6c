"""The checks that a candidate model must pass to replace the live one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ml.scores import Floats

_RESAMPLES = 1000
_CONFIDENCE = 0.9
_TOLERATED_AUC_LOSS = 0.02
_MAX_PASS_RATE_DROP = 0.25


@dataclass(frozen=True)
class Check:
    passed: bool
    reason: str


@dataclass(frozen=True)
class Comparison:
    """Held-out labels of both classes, their sampling weights, and two models' scores."""

    labels: np.ndarray
    weights: Floats
    live: Floats
    candidate: Floats


def ranks_no_worse(comparison: Comparison) -> Check:
    """Check that the candidate's AUC is not clearly lower, by a paired bootstrap."""
    differences, before, after = _auc_differences(comparison)
    change = _auc_change(comparison, before, after)
    if np.mean(differences < -_TOLERATED_AUC_LOSS) >= _CONFIDENCE:
        return Check(False, f"It ranks comments clearly worse than the live model ({change}).")
    return Check(
        True, f"It has the new base model, and ranks comments about as well or better ({change})."
    )


def ranks_better(comparison: Comparison) -> Check:
    """Check that the candidate's AUC is higher, by a paired bootstrap."""
    differences, before, after = _auc_differences(comparison)
    wins, change = np.mean(differences > 0), _auc_change(comparison, before, after)
    if after <= before:
        return Check(False, f"It ranks comments no better than the live model ({change}).")
    if wins < _CONFIDENCE:
        return Check(False, f"Its gain in ranking could be chance ({change}).")
    return Check(True, f"It ranks comments better than the live model ({change}).")


def catches_as_much(comparison: Comparison, threshold: float) -> Check:
    """Check that the candidate's recall is no lower, for a queue as large as the live model's."""
    queue = comparison.weights[comparison.live >= threshold].sum()
    before, after = (
        _recall(comparison, scores, queue) for scores in (comparison.live, comparison.candidate)
    )
    passed = round(after, 6) >= round(before, 6)
    return Check(
        passed,
        f"With a queue of the same size it catches {'no less' if passed else 'less'} of what "
        f"moderators remove ({before:.0%} → {after:.0%}).",
    )


def is_as_well_calibrated(comparison: Comparison) -> Check:
    """Check that the candidate's Brier score is not clearly worse, by a paired bootstrap."""
    live, candidate = (
        (scores - comparison.labels) ** 2 for scores in (comparison.live, comparison.candidate)
    )
    before, after = (np.average(errors, weights=comparison.weights) for errors in (live, candidate))
    worse_by = candidate - live
    is_worse = [weights @ worse_by > 0 for weights in _bootstrap_weights(comparison)]
    passed = bool(np.mean(is_worse) < _CONFIDENCE)
    return Check(
        passed,
        f"Its scores are {'not clearly' if passed else 'clearly'} further from the decisions "
        f"(Brier score {before:.3f} → {after:.3f}).",
    )


def keeps_behaviour(base: dict[str, float], candidate: dict[str, float]) -> Check:
    """Check that no pass rate in the behavioural tests is far below the base model's."""
    # Against the base model, so that small losses cannot add up over versions.
    lost = [
        f"{name} ({base[name]:.0%} → {share:.0%} right)"
        for name, share in candidate.items()
        if base[name] - share > _MAX_PASS_RATE_DROP
    ]
    if lost:
        return Check(False, f"It has become much worse at {' and '.join(lost)}.")
    return Check(True, f"It still handles {', '.join(candidate)}.")


def _auc_differences(comparison: Comparison) -> tuple[Floats, float, float]:
    """Return the candidate's gain in AUC in each bootstrap draw, and both models' AUCs."""
    ranks = [
        np.unique(scores, return_inverse=True)[1]
        for scores in (comparison.live, comparison.candidate)
    ]

    def aucs(weights: Floats) -> list[float]:
        return [_auc(comparison.labels, rank, weights) for rank in ranks]

    before, after = aucs(comparison.weights)
    return np.diff(list(map(aucs, _bootstrap_weights(comparison)))).ravel(), before, after


def _auc_change(comparison: Comparison, before: float, after: float) -> str:
    return f"AUC {before:.3f} → {after:.3f} on {len(comparison.labels):,} held-out labels"


def _bootstrap_weights(comparison: Comparison) -> Iterator[Floats]:
    """Yield the weights of each draw of a Bayesian bootstrap, in which no draw lacks a class."""
    rng = np.random.default_rng(0)
    return (
        comparison.weights * rng.exponential(size=len(comparison.labels)) for _ in range(_RESAMPLES)
    )


def _auc(labels: np.ndarray, ranks: np.ndarray, weights: Floats) -> float:
    """Return the weighted AUC, from the scores' ranks."""
    # The ranks are worked out once, where scikit-learn would sort for every draw.
    removed, kept = (np.bincount(ranks, weights * of_class) for of_class in (labels, ~labels))
    return float(removed @ (kept.cumsum() - kept / 2) / (removed.sum() * kept.sum()))


def _recall(comparison: Comparison, scores: Floats, queue: float) -> float:
    worst_first = np.argsort(-scores, kind="stable")
    weights = comparison.weights[worst_first]
    caught = (weights * comparison.labels[worst_first]).cumsum()
    return float(np.interp(queue, [0, *weights.cumsum()], [0, *caught]) / caught[-1])
