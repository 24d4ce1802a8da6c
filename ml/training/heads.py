"""Move a head towards labels, as far as cross-validation says that it helps."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from ml.cascade import Head
from ml.scores import Floats

FOLDS = 4
# How hard a head is held to the base. The best one hardly depends on the number of rows.
_STIFFNESS = (3.0, 1.0, 0.3, 0.1, 0.03)
_ROWS_TO_CHOOSE_STIFFNESS = 5000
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
class _Problem:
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

    def solve(self, stiffness: float) -> Floats:
        def loss_and_gradient(change: Floats) -> tuple[float, Floats]:
            logits = self.logits(change)
            errors = (self.weights * (expit(logits) - self.targets)).astype(np.float32)
            gradient = np.concatenate([errors @ self.sparse, errors @ self.dense])
            return self.loss(
                logits
            ) + stiffness / 2 * change @ change, gradient + stiffness * change

        start = np.zeros(self.sparse.shape[1] + self.dense.shape[1])
        change: Floats = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-4).x
        return change

    def unseen(self, stiffness: float, folds: np.ndarray) -> Floats:
        """Return the logit that each row gets from a fit without its fold."""
        logits = self.offset.copy()
        for fold in range(FOLDS):
            others = replace(self, weights=self.weights * (folds != fold))
            logits[folds == fold] = self.logits(others.solve(stiffness))[folds == fold]
        return logits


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
    problem = _Problem(lesson.ngrams, dense, base.astype(float), lesson.targets, lesson.weights)

    stiffness = _best_stiffness(problem, lesson.folds)
    unseen = problem.unseen(stiffness, lesson.folds)
    on_ngrams, on_stages, (on_base, shift) = np.split(problem.solve(stiffness), [len(used), -2])
    keep = 1 + on_base * _FREEDOM_OF_SCALE
    ngram_weights = keep * head.ngram_weights
    ngram_weights[used] += on_ngrams
    stage_weights = keep * head.stage_weights + on_stages * scale
    bias = keep * head.bias + shift - centre @ (on_stages * scale)

    slope, intercept = _calibration(unseen, lesson)
    parts = (slope * ngram_weights, slope * stage_weights, slope * bias + intercept)
    return Head(*(part.astype(np.float32) for part in parts)), slope * unseen + intercept


def _best_stiffness(problem: _Problem, folds: np.ndarray) -> float:
    """Loosen the head for as long as that lowers the loss on unseen rows."""
    rows = slice(None, None, len(folds) // _ROWS_TO_CHOOSE_STIFFNESS + 1)
    sample = _Problem(*(part[rows] for part in vars(problem).values()))
    best, lowest = _STIFFNESS[0], np.inf
    for stiffness in _STIFFNESS:
        if (loss := sample.loss(sample.unseen(stiffness, folds[rows]))) >= lowest:
            break
        best, lowest = stiffness, loss
    return best


def _calibration(logits: Floats, lesson: Lesson) -> tuple[float, float]:
    """Return a slope and an intercept, held near 1 and 0 where the labels say little."""
    weights = lesson.weights * lesson.stands_for
    # Scaled to their effective number, so that a few heavy labels do not pass for many.
    weights = weights * weights.sum() / (weights**2).sum()
    columns = np.column_stack([logits * _FREEDOM_OF_SCALE, np.ones_like(logits)])
    problem = _Problem(csr_array((len(logits), 0)), columns, logits, lesson.targets, weights)
    on_logits, intercept = problem.solve(stiffness=2)
    return 1 + on_logits * _FREEDOM_OF_SCALE, intercept
