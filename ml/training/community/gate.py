"""Compare two models on labels that neither has seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ml.scores import Context, Floats
from ml.serving.cascade import Cascade

_RESAMPLES = 1000
_CONFIDENCE = 0.9
# Labels come mostly from what one of the two models flagged, which makes that one look worse.
_CLEARLY_WORSE_BY = 0.05
_CONFIDENCE_OF_HARM = 0.99
_FEWEST_OF_A_CLASS = 8
# With labels that the better model cannot rank either, the fault is in the labels.
_LEAST_USEFUL_AUC = 0.65


@dataclass(frozen=True)
class Check:
    passed: bool
    reason: str


@dataclass(frozen=True)
class Comparison:
    """Held-out labels of both classes, their sampling weights, and two models' scores."""

    labels: np.ndarray
    weights: Floats
    rival: Floats
    candidate: Floats


def scores_of(model: Cascade, texts: Sequence[str], contexts: Sequence[Context] = ()) -> Floats:
    scores = [result.score for result in model.score(texts, contexts)]
    return np.array(scores)


def ranks_no_worse(comparison: Comparison) -> Check:
    """Check that the candidate's AUC is not clearly lower, by a paired bootstrap."""
    if min(comparison.labels.sum(), (~comparison.labels).sum()) >= _FEWEST_OF_A_CLASS:
        differences, before, after = _auc_differences(comparison)
        is_worse = np.mean(differences < -_CLEARLY_WORSE_BY) >= _CONFIDENCE_OF_HARM
        if is_worse and before >= _LEAST_USEFUL_AUC:
            change = _auc_change(comparison, before, after)
            return Check(False, f"It ranks comments clearly worse than the base model ({change}).")
    return Check(True, "Nothing shows that it ranks comments worse than the base model.")


def ranks_better(comparison: Comparison, confidence: float = _CONFIDENCE) -> Check:
    """Check that the candidate's AUC is higher, by a paired bootstrap."""
    differences, before, after = _auc_differences(comparison)
    wins, change = np.mean(differences > 0), _auc_change(comparison, before, after)
    if after <= before:
        return Check(False, f"It ranks comments no better than its rival ({change}).")
    if wins < confidence:
        return Check(False, f"Its gain in ranking could be chance ({change}).")
    return Check(True, f"It ranks comments better than its rival ({change}).")


def catches_as_much(comparison: Comparison, threshold: float) -> Check:
    """Check that the candidate's recall is no lower, for a queue as large as the rival's."""
    queue = float(comparison.weights[comparison.rival >= threshold].sum())
    before, after = (
        _recall(comparison, scores, queue) for scores in (comparison.rival, comparison.candidate)
    )
    passed = round(after, 6) >= round(before, 6)
    return Check(
        passed,
        f"With a queue of the same size it catches {'no less' if passed else 'less'} of what "
        f"moderators remove ({before:.0%} → {after:.0%}).",
    )


def is_as_well_calibrated(comparison: Comparison) -> Check:
    """Check that the candidate's Brier score is not clearly worse, by a paired bootstrap."""
    rival, candidate = (
        (scores - comparison.labels) ** 2 for scores in (comparison.rival, comparison.candidate)
    )
    before, after = (
        np.average(errors, weights=comparison.weights) for errors in (rival, candidate)
    )
    worse_by = candidate - rival
    is_worse = [weights @ worse_by > 0 for weights in _bootstrap_weights(comparison)]
    passed = bool(np.mean(is_worse) < _CONFIDENCE)
    return Check(
        passed,
        f"Its scores are {'not clearly' if passed else 'clearly'} further from the decisions "
        f"(Brier score {before:.3f} → {after:.3f}).",
    )


def _auc_differences(comparison: Comparison) -> tuple[Floats, float, float]:
    """Return the candidate's gain in AUC in each bootstrap draw, and both models' AUCs."""
    ranks = [
        np.unique(scores, return_inverse=True)[1]
        for scores in (comparison.rival, comparison.candidate)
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
