"""Blend the base model's stages into one calibrated score, on examples that neither trained on."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from ml import ngrams
from ml.bert import Bert
from ml.cascade import SHORTEST_CLEARED, Cascade, Head
from ml.scores import Floats
from ml.tiers import QUESTIONS, Tiers
from ml.training.examples import Example, targets

# The training sets hold far more abuse than a real site, where about this share is toxic.
_NATURAL_SHARE = 0.1
# The exit may clear this share of the held-out toxic passages. Other sites' abuse is harder for
# n-grams to see, so this is well under the 1% that the exit is allowed to lose there.
_LOST = 0.003


def calibrated(tiers: Tiers, bert: Bert, held_out: Sequence[Example]) -> Cascade:
    texts = [example.text for example in held_out]
    toxic = targets(held_out)[:, 0]
    features = ngrams.features(texts, tiers.rarity)
    tier_logits = tiers.logits(features)
    both = np.hstack([tier_logits, bert.read(texts)])

    quick = _blend(tier_logits, [0], toxic)
    full = _blend(both, [0, len(QUESTIONS)], toxic)
    clearable = np.array([len(text) >= SHORTEST_CLEARED for text in texts])
    at_risk = expit(quick.logits(features, tier_logits))[clearable & (toxic >= 0.5)]
    return Cascade(tiers, bert, quick, full, exit=round(float(np.quantile(at_risk, _LOST)), 5))


def _blend(stages: Floats, columns: list[int], toxic: Floats) -> Head:
    """Platt scaling. A soft label is a toxic row and a harmless one, weighted."""
    as_toxic = toxic * _NATURAL_SHARE / toxic.mean()
    as_harmless = (1 - toxic) * (1 - _NATURAL_SHARE) / (1 - toxic.mean())
    fitted = LogisticRegression().fit(
        np.tile(stages[:, columns], (2, 1)),
        np.repeat([True, False], len(toxic)),
        sample_weight=np.concatenate([as_toxic, as_harmless]),
    )
    weights = np.zeros(stages.shape[1], np.float32)
    weights[columns] = fitted.coef_[0]
    return Head(np.zeros(ngrams.WIDTH, np.float32), weights, fitted.intercept_.astype(np.float32))
