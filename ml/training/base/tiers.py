"""Fit the tiered model."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from ml.scores import CATEGORIES
from ml.serving.tiers import QUESTIONS, Tiers
from ml.text import ngrams
from ml.training.base.examples import Example, targets

_ATTACKS = ("threat", "insult", "identity_hate")


def fit_tiers(examples: Sequence[Example], questions: Sequence[str] = QUESTIONS) -> Tiers:
    texts = [example.text for example in examples]
    seen_in = np.bincount(ngrams.counts(texts).indices, minlength=ngrams.WIDTH)
    rarity = np.log(len(texts) / (1 + seen_in)).clip(1, 9).astype(np.float16).astype(np.float32)
    features = ngrams.features(texts, rarity)

    answers = dict(zip(CATEGORIES, targets(examples).T, strict=True))
    answers["attack"] = np.fmax.reduce([answers[kind] for kind in _ATTACKS])
    toxic, attack = answers["toxic"] >= 0.5, answers["attack"] >= 0.5
    reaches = {"toxic": np.ones_like(toxic), **dict.fromkeys(_ATTACKS, toxic & attack)}

    classifiers = []
    for question in questions:
        rows = reaches.get(question, toxic) & ~np.isnan(answers[question])
        classifier = LogisticRegression(C=3, solver="liblinear", dual=True, random_state=0)
        classifiers.append(classifier.fit(features[rows], answers[question][rows] >= 0.5))
    return Tiers(
        rarity=rarity,
        weights=np.column_stack([c.coef_[0] for c in classifiers]).astype(np.float32),
        bias=np.concatenate([c.intercept_ for c in classifiers]).astype(np.float32),
    )
