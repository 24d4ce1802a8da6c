"""Blend the base model's stages into one calibrated score, on examples that neither trained on."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ml.scores import CATEGORIES, Floats
from ml.serving.bert import Bert
from ml.serving.cascade import Cascade, Head
from ml.serving.ngram_tiers import OUTPUTS, NgramTiers
from ml.text import ngrams
from ml.training.base.examples import Example, targets
from ml.training.calibration import fit_platt_scaling

# The one large set that is a real site's traffic, where about this share is toxic.
_CALIBRATION_SOURCE = "jigsaw"
_TOXIC_SHARE = 0.1
# The exit clears this share of that site's harmless passages.
_CLEARED_SHARE = 0.5
# Set and not fitted: a fit trusts BERT's `toxic` alone, which carries less well to other sites.
_FULL_NGRAM_WEIGHTS = {"toxic": 0.6}
_FULL_BERT_WEIGHTS = {"toxic": 1.0, "insult": 0.3, "identity_hate": 0.3}
_HATE_LEAD = 1.5
# Polite hate is what n-grams miss most, so talk of groups is slower to be cleared.
_QUICK_NGRAM_WEIGHTS = {"toxic": 1.0, "identity_hate": 0.3}


def calibrated_cascade(
    ngram_tiers: NgramTiers, bert: Bert, held_out: Sequence[Example], *, bert_alone: bool = False
) -> Cascade:
    """Fit both heads and the exit threshold on held-out examples, and return the cascade.

    With `bert_alone` the n-gram stage, which reads only English, has no weight in the full head and
    clears nothing.
    """
    examples = [example for example in held_out if example.source == _CALIBRATION_SOURCE]
    texts, toxic = [example.text for example in examples], targets(examples)[:, 0] == 1
    features = ngrams.features(texts, ngram_tiers.idf)
    ngram_logits = ngram_tiers.logits(features)
    both = np.hstack([ngram_logits, bert.predict(texts)])
    quick = _calibrated_head(ngram_logits, _blend(_QUICK_NGRAM_WEIGHTS, OUTPUTS), toxic)
    from_ngrams = _blend({} if bert_alone else _FULL_NGRAM_WEIGHTS, OUTPUTS)
    full = _calibrated_head(both, from_ngrams + _blend(_FULL_BERT_WEIGHTS, CATEGORIES), toxic)
    harmless = expit(quick.logits(features, ngram_logits))[~toxic]
    exit_threshold = 0 if bert_alone else round(float(np.quantile(harmless, _CLEARED_SHARE)), 5)
    return Cascade(ngram_tiers, bert, quick, full, exit_threshold, 0 if bert_alone else _HATE_LEAD)


def _blend(shares: dict[str, float], columns: Sequence[str]) -> list[float]:
    return [shares.get(column, 0) for column in columns]


def _calibrated_head(stages: Floats, blend: list[float], toxic: np.ndarray) -> Head:
    """Return a head that blends the first columns of `stages`, with Platt scaling."""
    weights = np.pad(blend, (0, stages.shape[1] - len(blend)))
    scaling = fit_platt_scaling(stages @ weights, toxic, _TOXIC_SHARE)
    return scaling.fold_into(Head(np.zeros(ngrams.WIDTH), weights, np.zeros(1)))
