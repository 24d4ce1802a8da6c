"""Fit how far context should move a text's score."""

from collections.abc import Sequence

import numpy as np

from ml.scores import VERDICTS, Floats
from ml.serving.classifiers.context_features import encode, fit_encoding
from ml.serving.classifiers.context_head import ContextHead, logits_of
from ml.training.community.gate import Comparison, ranks_better
from ml.training.dataset import Sample
from ml.training.logistic import OffsetRegression

_MIN_SAMPLES = 100
_L2_PENALTY = 20
_FOLDS = 4
# High, as every run tries again.
_CONFIDENCE = 0.99


def proven_context_head(samples: Sequence[Sample], out_of_fold: Floats) -> ContextHead | None:
    """Return a context head if, in cross-validation, it ranks better than the text alone."""
    rows = [row for row, sample in enumerate(samples) if sample.context.numbers]
    scores = out_of_fold.copy()
    for fold in range(_FOLDS):
        tested, others = rows[fold::_FOLDS], sorted({*rows} - {*rows[fold::_FOLDS]})
        if not (head := fit_context_head([samples[row] for row in others], out_of_fold[others])):
            return None
        scores[tested] = head.scores(out_of_fold[tested], [samples[row].context for row in tested])
    removed = np.array([samples[row].label == VERDICTS[1] for row in rows])
    comparison = Comparison(removed, np.ones(len(rows)), out_of_fold[rows], scores[rows])
    is_proven = 0 < removed.sum() < len(rows) and ranks_better(comparison, _CONFIDENCE).passed
    return fit_context_head(samples, out_of_fold) if is_proven else None


def fit_context_head(samples: Sequence[Sample], out_of_fold: Floats) -> ContextHead | None:
    """Fit a logistic regression on context, offset by each sample's out-of-fold text score.

    Return None if too few samples have context. There is no bias, so a text without context keeps
    its score.
    """
    rows = [row for row, sample in enumerate(samples) if sample.context.numbers]
    contexts = [samples[row].context for row in rows]
    if len(rows) < _MIN_SAMPLES or not (encoding := fit_encoding(contexts))["numbers"]:
        return None
    removed = np.array([samples[row].label == VERDICTS[1] for row in rows], float)
    features, offset = encode(encoding, contexts), logits_of(out_of_fold[rows])
    regression = OffsetRegression.of_dense(features, offset, removed, np.ones(len(rows)))
    return ContextHead({"encoding": encoding, "weights": regression.fit(_L2_PENALTY).tolist()}, {})
