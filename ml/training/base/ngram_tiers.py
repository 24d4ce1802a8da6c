"""Fit the base model's n-gram stage."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from ml.scores import CATEGORIES
from ml.serving.ngram_tiers import OUTPUTS, NgramTiers
from ml.text import ngrams
from ml.training.base.examples import Example, targets

# An output that only training uses.
NEEDS_A_MODERATOR = "any"
_ATTACKS = ("threat", "insult", "identity_hate")


def fit_ngram_tiers(examples: Sequence[Example], outputs: Sequence[str] = OUTPUTS) -> NgramTiers:
    texts = [example.text for example in examples]
    document_counts = np.bincount(ngrams.counts(texts).indices, minlength=ngrams.WIDTH)
    idf = (
        np.log(len(texts) / (1 + document_counts)).clip(1, 9).astype(np.float16).astype(np.float32)
    )
    features = ngrams.features(texts, idf)

    labels = dict(zip(CATEGORIES, targets(examples).T, strict=True))
    labels["attack"] = np.fmax.reduce([labels[kind] for kind in _ATTACKS])
    toxic, attack = labels["toxic"] >= 0.5, labels["attack"] >= 0.5
    labels[NEEDS_A_MODERATOR] = np.array([example.needs_a_moderator for example in examples], float)
    reaches = dict.fromkeys(["attack", "severe", "obscene"], toxic) | dict.fromkeys(
        _ATTACKS, toxic & attack
    )

    classifiers = []
    for output in outputs:
        rows = reaches.get(output, True) & ~np.isnan(labels[output])
        classifier = LogisticRegression(C=3, solver="liblinear", dual=True, random_state=0)
        classifiers.append(classifier.fit(features[rows], labels[output][rows] >= 0.5))
    return NgramTiers(
        idf=idf,
        weights=np.column_stack([c.coef_[0] for c in classifiers]).astype(np.float32),
        bias=np.concatenate([c.intercept_ for c in classifiers]).astype(np.float32),
    )
