"""Logistic regression from an offset, which scikit-learn's does not take."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, logit

from ml.scores import Floats


@dataclass(frozen=True)
class OffsetRegression:
    """The data of a weighted logistic regression, whose logits are added to fixed offsets."""

    sparse: csr_array
    dense: Floats
    offset: Floats
    targets: Floats
    weights: Floats

    @classmethod
    def of_dense(
        cls, dense: Floats, offset: Floats, targets: Floats, weights: Floats
    ) -> OffsetRegression:
        return cls(csr_array((len(dense), 0)), dense, offset, targets, weights)

    def logits(self, coefficients: Floats) -> Floats:
        # In single precision, or each product would copy its matrix.
        on_sparse, on_dense = np.split(coefficients.astype(np.float32), [self.sparse.shape[1]])
        logits: Floats = self.offset + self.sparse @ on_sparse + self.dense @ on_dense
        return logits

    def loss(self, logits: Floats) -> float:
        return float(self.weights @ (np.logaddexp(0, logits) - self.targets * logits))

    def fit(self, l2_penalty: float) -> Floats:
        """Return the coefficients: those of the sparse columns, then those of the dense ones."""
        scales = np.concatenate([self._ngram_scales(), np.ones(self.dense.shape[1])])

        def loss_and_gradient(unscaled: Floats) -> tuple[float, Floats]:
            logits = self.logits(unscaled * scales)
            errors = (self.weights * (expit(logits) - self.targets)).astype(np.float32)
            gradient = np.concatenate([errors @ self.sparse, errors @ self.dense]) * scales
            penalty = l2_penalty / 2 * float(unscaled @ unscaled)
            return self.loss(logits) + penalty, gradient + l2_penalty * unscaled

        start = np.zeros(len(scales))
        found = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-4)
        coefficients: Floats = found.x * scales
        return coefficients

    def _ngram_scales(self) -> Floats:
        """Return each n-gram's feature scale, which grows with its log-odds of removal.

        After Wang and Manning's NB-SVM (2012).
        """
        # Rows have length one, so this makes each n-gram in a row count about once.
        rows = self.weights * np.diff(self.sparse.indptr) ** 0.5
        removed, seen = (
            (rows * part).astype(np.float32) @ self.sparse for part in (self.targets, 1)
        )
        prior = (self.weights @ self.targets + 1) / (self.weights.sum() + 2)
        log_odds = logit((removed + 2 * prior) / (seen + 2)) - logit(prior)
        # Clipped, as one word can get a comment removed, and none gets it kept.
        scales: Floats = np.sqrt((0.2 + 1.3 * log_odds.clip(0)) * seen.clip(1, 100) ** 0.3)
        return scales
