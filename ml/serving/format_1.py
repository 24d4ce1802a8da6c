"""Widen the arrays of model format 1, which knew only abuse, to today's categories."""

import numpy as np

from ml.scores import ABUSE, CATEGORIES, NEVER
from ml.serving.head import BLENDED

Arrays = dict[str, np.ndarray]

_ADDED = len(CATEGORIES) - len(ABUSE)
_NGRAM_OUTPUTS = len(ABUSE) + 1


def ngram_tiers(arrays: Arrays) -> Arrays:
    return arrays | {
        "weights": np.pad(arrays["weights"], [(0, 0), (0, _ADDED)]),
        "bias": np.pad(arrays["bias"], (0, _ADDED), constant_values=NEVER),
        "step": np.ones(1, np.float32),
    }


def head(arrays: Arrays) -> Arrays:
    """Give no weight to the new outputs of either stage, nor to the base model's logit."""
    weights = arrays["stage_weights"]
    ends = [end for end in (_NGRAM_OUTPUTS, _NGRAM_OUTPUTS + len(ABUSE)) if end <= len(weights)]
    return arrays | {
        "stage_weights": np.insert(weights, [*np.repeat(ends, _ADDED), len(weights)], 0),
        "blend": np.full((1, len(BLENDED)), NEVER, np.float32),
    }
