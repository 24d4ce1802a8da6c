"""Learn one rule from its wording and a few examples, as a linear head on BERT's vector."""

import os
import random
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import batched

import numpy as np
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from ml.scores import CATEGORIES, Floats
from ml.serving.bert import Bert
from ml.serving.rules import WORD, RuleHead, unit
from ml.text.passages import passages
from ml.training.base.written import written
from ml.training.calibration import fit_penalised_platt_scaling

_C, _FOLDS = 30, 4
# In the fit, beside 1 for a text that breaks the rule. Ordinary talk counts for this many times
# all of those together.
_WORDING_WEIGHT, _FINE_WEIGHT, _ORDINARY_TIMES = 0.5, 0.5, 3
# Calibration starts with this share of the weak negatives above an even chance. Some of those do
# break the rule, and about 1% of other ordinary talk ends up there.
_FLAGGED_SHARE = 0.025
_ORDINARY_TIMES_TO_CALIBRATE = 4
# So that a community with few comments has ordinary talk too.
_WRITTEN = 500
_PASSAGES_PER_TEXT = 4
# The rule's words may keep about this share of long passages from the exit.
_EXIT_SHARE = 0.03
_VOCABULARY = 12_000
_IN_A_THREAD = 250
# By Zipf's law, a passage holds the word of rank n about this often, over n.
_IN_A_PASSAGE = 4


@threadpool_limits.wrap(1)  # type: ignore[untyped-decorator]
def fit_rule(
    bert: Bert, wording: str, examples: Mapping[str, bool], ordinary: Sequence[str]
) -> RuleHead:
    """`examples` says if each text breaks the rule. `ordinary` texts are weak negatives."""
    others = [passages(text)[0] for text in [*ordinary, *_harmless()]]
    vectors = _vectors(
        bert, [passages(wording)[0], *(passages(text)[0] for text in examples), *others]
    )
    labels = np.array([True, *examples.values(), *[False] * len(others)])
    is_ordinary = np.arange(len(labels)) > len(examples)
    weights = np.where(labels, 1, _FINE_WEIGHT)
    weights[0] = _WORDING_WEIGHT
    weights[is_ordinary] = _ORDINARY_TIMES * weights[labels].sum() / len(others)

    def fit(rows: np.ndarray) -> LogisticRegression:
        return LogisticRegression(C=_C, max_iter=300).fit(
            vectors[rows], labels[rows], weights[rows]
        )

    # A long text breaks the rule in the passage that a first fit likes least.
    first = fit(weights > 0)
    for row, text in enumerate(examples, 1):
        if len(parts := passages(text)[:_PASSAGES_PER_TEXT]) > 1:
            each = _vectors(bert, parts)
            vectors[row] = each[first.decision_function(each).argmax()]

    # The wording is in every fold, so that each has both classes.
    logits, folds = np.zeros(len(labels)), np.arange(len(labels)) % _FOLDS
    folds[0] = -1
    for fold in range(_FOLDS):
        logits[folds == fold] = fit(folds != fold).decision_function(vectors[folds == fold])
    even = np.quantile(logits[is_ordinary], 1 - _FLAGGED_SHARE)
    counts = np.where(
        is_ordinary, _ORDINARY_TIMES_TO_CALIBRATE * labels[1:].sum() / len(others), weights
    )
    scaling = fit_penalised_platt_scaling(logits[1:] - even, labels[1:].astype(float), counts[1:])

    model = fit(weights > 0)
    return RuleHead(
        weights=(scaling.slope * model.coef_[0]).astype(float).round(4).tolist(),
        bias=float(scaling.apply(model.intercept_ - even)[0]),
        words=_telling_words(bert, model.coef_[0]),
    )


def _telling_words(bert: Bert, weights: Floats) -> list[str]:
    """Return the vocabulary's words that alone look most like a violation, but no common one."""
    words, vectors = _vocabulary(bert)
    chosen, share = [], 0.0
    for rank in np.argsort(-(vectors @ weights)).tolist():
        if (cost := _IN_A_PASSAGE / (rank + 1)) <= _EXIT_SHARE / 10:
            if (share := share + cost) > _EXIT_SHARE:
                break
            chosen.append(words[rank])
    return chosen


@cache
def _vocabulary(bert: Bert) -> tuple[list[str], Floats]:
    words = list(filter(WORD.fullmatch, bert.vocabulary()))[:_VOCABULARY]
    return words, _vectors(bert, words).astype(np.float16)


@cache
def _harmless() -> list[str]:
    texts = [one.text for one in written()[0] if not one.needs_a_moderator and one.text.isascii()]
    return random.Random(0).sample(texts, _WRITTEN)


def _vectors(bert: Bert, parts: Sequence[str]) -> Floats:
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        rows = list(pool.map(bert.predict, batched(parts, _IN_A_THREAD, strict=False)))
    return unit(np.vstack(rows)[:, len(CATEGORIES) :])
