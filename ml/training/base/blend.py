"""Blend the base model's stages into calibrated scores, on examples that neither trained on."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ml.scores import CATEGORIES, Floats
from ml.serving.bert import Bert
from ml.serving.cascade import Cascade, exit_factor
from ml.serving.head import BLENDED, Head
from ml.serving.ngram_tiers import OUTPUTS, NgramTiers
from ml.text import ngrams
from ml.training.base.examples import Example, targets
from ml.training.calibration import fit_penalised_platt_scaling

Blends = dict[str, tuple[dict[str, float], dict[str, float]]]

# For each blend: its weights on the n-gram stage's outputs, and on BERT's. They are set and not
# fitted, as a fit trusts one output alone, which carries less well to other sites.
_FULL: Blends = {
    "abuse": ({"toxic": 0.6}, {"toxic": 1.0, "insult": 0.2, "identity_hate": 0.35, "sexual": 0.1}),
    # N-grams take every "kill" in a game for a threat.
    "threat": ({}, {"threat": 1.0}),
    **{name: ({name: 0.5}, {name: 1.0}) for name in BLENDED[2:]},
}
# Polite hate is what n-grams miss most, so talk of groups is slower to be cleared.
_QUICK: Blends = {
    "abuse": ({"toxic": 1.0, "insult": 0.3, "identity_hate": 0.15}, {}),
    **{name: ({name: 1.0}, {}) for name in BLENDED[1:]},
}
# Each is calibrated as if this share of the held-out examples were of its kind.
_SHARES = {
    "abuse": 0.13,
    "threat": 0.03,
    "spam": 0.12,
    "sexual": 0.03,
    "personal_data": 0.02,
    "self_harm": 0.03,
}
# The one large set that is a real site's traffic. The exit clears this share of its harmless text.
_TRAFFIC = "jigsaw"
_CLEARED_SHARE = 0.7


def calibrated_cascade(
    ngram_tiers: NgramTiers, bert: Bert, held_out: Sequence[Example], *, bert_alone: bool = False
) -> Cascade:
    """Fit both heads and the exit threshold on held-out examples, and return the cascade.

    With `bert_alone` the n-gram stage, which reads only English, has no weight in the full head and
    clears nothing.
    """
    texts, truth = [example.text for example in held_out], targets(held_out)
    features, ngram_logits = ngram_tiers.predict(texts)
    outputs = np.hstack([ngram_logits, bert.predict(texts)])
    blends = {name: ({} if bert_alone else own, other) for name, (own, other) in _FULL.items()}
    quick, full = (
        _calibrated_head(ngram_logits, _QUICK, truth),
        _calibrated_head(outputs, blends, truth),
    )

    lengths = np.array([len(text) for text in texts])
    harmless = np.array([one.source == _TRAFFIC and not one.toxic for one in held_out])
    bars = expit(quick.logits(features, ngram_logits)) / exit_factor(lengths).clip(1e-9)
    # By characters, as that is what BERT's time goes by.
    bar = np.quantile(
        bars[harmless], _CLEARED_SHARE, weights=lengths[harmless], method="inverted_cdf"
    )
    return Cascade(ngram_tiers, bert, quick, full, 0 if bert_alone else round(float(bar), 5))


def _calibrated_head(outputs: Floats, blends: Blends, truth: Floats) -> Head:
    """Return a head that gives the base model's logit as it is, with each blend calibrated."""
    logits = outputs[:, : len(OUTPUTS) + len(CATEGORIES)]
    columns = []
    for name, (on_ngrams, on_bert) in blends.items():
        shares = [on_ngrams.get(one, 0) for one in OUTPUTS] + [
            on_bert.get(one, 0) for one in CATEGORIES
        ]
        weights = np.array(shares[: logits.shape[1]]) / sum(shares)
        given = truth[:, CATEGORIES.index("toxic" if name == "abuse" else name)]
        rated = ~np.isnan(given)
        is_so = given[rated] >= 0.5
        by_class = np.where(
            is_so, _SHARES[name] / is_so.mean(), (1 - _SHARES[name]) / (~is_so).mean()
        )
        scaling = fit_penalised_platt_scaling(
            logits[rated] @ weights, is_so.astype(float), by_class
        )
        columns.append([*scaling.slope * weights, scaling.intercept])
    on_the_base_logit = np.eye(outputs.shape[1] + 1)[-1]
    parts = np.zeros(ngrams.WIDTH), on_the_base_logit, np.zeros(1), np.transpose(columns)
    return Head(*(np.ascontiguousarray(part, np.float32) for part in parts))
