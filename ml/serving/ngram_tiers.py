"""The base model's n-gram stage: three tiers of linear classifiers on hashed n-grams.

1. Plainly fine, or not?
2. Of the rest: only coarse, or an attack?
3. Of the attacks: which kind?

The `tiered` recipe is a different model, in classifiers/tiered.py.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ml.scores import ABUSE, CATEGORIES, Floats
from ml.text import ngrams

# The columns of the weights. "severe" and "obscene" are asked of all that reaches tier 2, and
# the categories that are not abuse of every text.
OUTPUTS = ("toxic", "attack", *CATEGORIES[1:])


@dataclass(frozen=True)
class NgramTiers:
    """The n-gram stage's logistic regressions, with a column of weights for each of OUTPUTS."""

    idf: Floats
    weights: Floats
    bias: Floats

    def logits(self, features: csr_array) -> Floats:
        logits: Floats = features @ self.weights + self.bias
        return logits

    def predict(self, parts: Sequence[str]) -> tuple[csr_array, Floats]:
        """Return the n-gram features of cleaned passages, and their logits."""
        features = ngrams.features(parts, self.idf)
        return features, self.logits(features)

    def strongest(self, features: csr_array) -> Floats:
        """Return the largest weight for abuse among each row's n-grams. No row may be empty."""
        weights: Floats = np.maximum.reduceat(
            self.weights[features.indices, 0], features.indptr[:-1]
        )
        return weights


def category_chances(logits: Floats) -> Floats:
    """Multiply the tiers' conditional chances into a chance for each category of abuse."""
    chances = expit(logits)
    toxic, attack = chances[:, :1], chances[:, 1:2]
    return np.hstack(
        [toxic, toxic * chances[:, 2:4], toxic * attack * chances[:, 4 : len(ABUSE) + 1]]
    )
