"""Fit a head to a community's labels, and calibrate it on its out-of-fold logits."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from ml.scores import Floats
from ml.serving.head import Head
from ml.training.calibration import fit_penalised_platt_scaling
from ml.training.logistic import OffsetRegression

FOLDS = 4
# On the change from the base head. Choosing this by cross-validation did no better.
_L2_PENALTY = 0.15
# Relative to an n-gram's. The larger a feature's scale, the less its weight is penalised.
_STAGE_FEATURE_SCALE = 0.55
_BASE_LOGIT_FEATURE_SCALE = 0.05
# The fit starts from this share of the base logit, which is too sure of itself on another site.
_TRUST_IN_BASE = 0.7
# The spread of the prior on how much of a fit holds, around all of it.
_SHARE_DOUBT = 0.5
_LEAST_SHARE, _LEAST_SLOPE = 0.1, 0.1


@dataclass(frozen=True)
class TrainingSet:
    """What a head is fitted to, with a row for each passage."""

    ngrams: csr_array
    targets: Floats
    weights: Floats
    folds: np.ndarray
    # How many comments the row represents. Only the calibration uses it: in the fit, which is
    # for ranking, it would only add noise.
    sampling_weight: Floats


# The solver makes many small calls, and threads that wait for a busy core make each one slow.
@threadpool_limits.wrap(1)  # type: ignore[untyped-decorator]
def adapt_head(
    head: Head, data: TrainingSet, used: np.ndarray, outputs: Floats
) -> tuple[Head, Floats]:
    """Return the new head, and each row's calibrated out-of-fold logit.

    `used` names the n-gram of each of the training set's columns.
    """
    stages = head.inputs(outputs)
    base = data.ngrams @ head.ngram_weights[used] + stages @ head.stage_weights + head.bias
    centre = stages.mean(0)
    scale = _STAGE_FEATURE_SCALE / (stages.std(0) + 1e-3) / stages.shape[1] ** 0.5
    dense = np.column_stack([stages, base * _BASE_LOGIT_FEATURE_SCALE, np.ones_like(base)])
    dense[:, :-2] -= centre
    dense[:, :-2] *= scale
    regression = OffsetRegression(
        data.ngrams, dense, _TRUST_IN_BASE * base.astype(float), data.targets, data.weights
    )

    out_of_fold = _out_of_fold_logits(regression, data.folds)
    learned = out_of_fold - regression.offset
    share = _share_to_keep(regression.offset, learned, data)
    out_of_fold = regression.offset + share * learned
    coefficients = share * regression.fit(_L2_PENALTY)
    on_ngrams, on_stages, (on_base, shift) = np.split(coefficients, [len(used), -2])
    base_factor = _TRUST_IN_BASE + on_base * _BASE_LOGIT_FEATURE_SCALE
    ngram_weights = base_factor * head.ngram_weights
    ngram_weights[used] += on_ngrams
    stage_weights = base_factor * head.stage_weights + on_stages * scale
    bias = base_factor * head.bias + shift - centre @ (on_stages * scale)

    weights = data.weights * data.sampling_weight
    scaling = fit_penalised_platt_scaling(out_of_fold, data.targets, weights)
    return scaling.fold_into(Head(ngram_weights, stage_weights, bias, head.blend)), scaling.apply(
        out_of_fold
    )


def _share_to_keep(base: Floats, learned: Floats, data: TrainingSet) -> float:
    """Return how much of what was learned holds out of fold: less, the noisier the labels."""
    weights = data.weights * (data.sampling_weight > 0)
    # The base's slope and the intercept are free, as the calibration sets them afterwards.
    columns = np.column_stack([learned * _SHARE_DOUBT, base, np.full_like(base, 3)])
    change = OffsetRegression.of_dense(columns, base + learned, data.targets, weights).fit(1)
    share = (1 + change[0] * _SHARE_DOUBT) / max(1 + change[1], _LEAST_SLOPE)
    return float(np.clip(share, _LEAST_SHARE, 1))


def _out_of_fold_logits(regression: OffsetRegression, folds: np.ndarray) -> Floats:
    """Return the logit that each row gets from a fit without its fold."""
    logits = regression.offset.copy()
    for fold in range(FOLDS):
        others = replace(regression, weights=regression.weights * (folds != fold))
        logits[folds == fold] = regression.logits(others.fit(_L2_PENALTY))[folds == fold]
    return logits
