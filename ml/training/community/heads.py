"""Move a head towards labels, and calibrate it on the rows that each fit left out."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from ml.scores import Floats
from ml.serving.cascade import Head

FOLDS = 4
# How hard a head is held to the base. Choosing this by cross-validation did no better.
_STIFFNESS = 0.1
# How far each kind of feature may move, next to an n-gram.
_FREEDOM_OF_STAGES = 0.7
_FREEDOM_OF_SCALE = 0.15


@dataclass(frozen=True)
class Lesson:
    """One row a passage."""

    ngrams: csr_array
    targets: Floats
    weights: Floats
    folds: np.ndarray
    # How many comments the row stands for. Rows weigh alike in ranking, where this would only
    # add noise; it counts in the calibration.
    stands_for: Floats


@dataclass(frozen=True)
class Problem:
    """Logistic regression from an offset, which scikit-learn's does not take."""

    sparse: csr_array
    dense: Floats
    offset: Floats
    targets: Floats
    weights: Floats

    def logits(self, change: Floats) -> Floats:
        # In single precision, or each product would copy its matrix.
        on_sparse, on_dense = np.split(change.astype(np.float32), [self.sparse.shape[1]])
        logits: Floats = self.offset + self.sparse @ on_sparse + self.dense @ on_dense
        return logits

    def loss(self, logits: Floats) -> float:
        return float(self.weights @ (np.logaddexp(0, logits) - self.targets * logits))

    def solve(self, stiffness: float = _STIFFNESS) -> Floats:
        freedom = np.concatenate([self._freedom_of_ngrams(), np.ones(self.dense.shape[1])])

        def loss_and_gradient(step: Floats) -> tuple[float, Floats]:
            logits = self.logits(step * freedom)
            errors = (self.weights * (expit(logits) - self.targets)).astype(np.float32)
            gradient = np.concatenate([errors @ self.sparse, errors @ self.dense]) * freedom
            penalty = stiffness / 2 * float(step @ step)
            return self.loss(logits) + penalty, gradient + stiffness * step

        start = np.zeros(len(freedom))
        found = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-4)
        change: Floats = found.x * freedom
        return change

    def _freedom_of_ngrams(self) -> Floats:
        """One word can get a comment removed, and none gets it kept: so removals' words move most.

        After Wang and Manning's NB-SVM (2012).
        """
        # Rows have length one, so this makes each n-gram in a row count about once.
        rows = self.weights * np.diff(self.sparse.indptr) ** 0.5
        removed, seen = (
            (rows * part).astype(np.float32) @ self.sparse for part in (self.targets, 1)
        )
        usual = (self.weights @ self.targets + 1) / (self.weights.sum() + 2)
        evidence = logit((removed + 2 * usual) / (seen + 2)) - logit(usual)
        freedom: Floats = np.sqrt((0.2 + 1.3 * evidence.clip(0)) * seen.clip(1, 100) ** 0.3)
        return freedom

    def unseen(self, folds: np.ndarray) -> Floats:
        """Return the logit that each row gets from a fit without its fold."""
        logits = self.offset.copy()
        for fold in range(FOLDS):
            others = replace(self, weights=self.weights * (folds != fold))
            logits[folds == fold] = self.logits(others.solve())[folds == fold]
        return logits


# The solver makes many small calls, and threads that wait for a busy core make each one slow.
@threadpool_limits.wrap(1)  # type: ignore[untyped-decorator]
def adapt_head(head: Head, lesson: Lesson, used: np.ndarray, stages: Floats) -> tuple[Head, Floats]:
    """Return the new head, and each row's logit from a head that had not seen it.

    `used` names the n-gram of each of the lesson's columns.
    """
    base = lesson.ngrams @ head.ngram_weights[used] + stages @ head.stage_weights + head.bias
    centre = stages.mean(0)
    scale = _FREEDOM_OF_STAGES / (stages.std(0) + 1e-3) / stages.shape[1] ** 0.5
    dense = np.column_stack([stages, base * _FREEDOM_OF_SCALE, np.ones_like(base)])
    dense[:, :-2] -= centre
    dense[:, :-2] *= scale
    problem = Problem(lesson.ngrams, dense, base.astype(float), lesson.targets, lesson.weights)

    unseen = problem.unseen(lesson.folds)
    on_ngrams, on_stages, (on_base, shift) = np.split(problem.solve(), [len(used), -2])
    keep = 1 + on_base * _FREEDOM_OF_SCALE
    ngram_weights = keep * head.ngram_weights
    ngram_weights[used] += on_ngrams
    stage_weights = keep * head.stage_weights + on_stages * scale
    bias = keep * head.bias + shift - centre @ (on_stages * scale)

    slope, intercept = _calibration(unseen, lesson)
    parts = (slope * ngram_weights, slope * stage_weights, slope * bias + intercept)
    return Head(*(part.astype(np.float32) for part in parts)), slope * unseen + intercept


def _calibration(logits: Floats, lesson: Lesson) -> tuple[float, float]:
    """Return a slope and an intercept, held near 1 and 0 where the labels say little."""
    weights = lesson.weights * lesson.stands_for
    # Scaled to their effective number, so that a few heavy labels do not pass for many.
    weights = weights * weights.sum() / ((weights**2).sum() or 1)
    columns = np.column_stack([logits * _FREEDOM_OF_SCALE, np.ones_like(logits)])
    problem = Problem(csr_array((len(logits), 0)), columns, logits, lesson.targets, weights)
    on_logits, intercept = problem.solve(stiffness=2)
    return 1 + on_logits * _FREEDOM_OF_SCALE, intercept
