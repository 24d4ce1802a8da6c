"""The tiered model: linear classifiers, each of which drops a class and passes the rest on.

1. Plainly fine, or not?
2. Of the rest: only coarse, or an attack?
3. Of the attacks: which kind?
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ml.scores import Floats

# The columns of the weights. "severe" and "obscene" are asked of all that reaches tier 2.
OUTPUTS = ("toxic", "attack", "severe", "obscene", "threat", "insult", "identity_hate")


@dataclass(frozen=True)
class NgramTiers:
    idf: Floats
    weights: Floats
    bias: Floats

    def logits(self, features: csr_array) -> Floats:
        logits: Floats = features @ self.weights + self.bias
        return logits


def category_chances(logits: Floats) -> Floats:
    """Multiply the tiers' answers along the chain into a chance for each category."""
    chances = expit(logits)
    toxic, attack = chances[:, :1], chances[:, 1:2]
    return np.hstack([toxic, toxic * chances[:, 2:4], toxic * attack * chances[:, 4:]])
