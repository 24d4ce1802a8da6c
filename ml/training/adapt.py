"""The default recipe: move the base model's two heads, and its exit, towards a community's labels.

The stages stay as they are. So a run takes seconds, all communities share one BERT, and where
the labels say nothing the new model behaves as the base does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from ml.cascade import SHORTEST_CLEARED, Cascade, Head
from ml.passages import passages
from ml.scores import Floats

# How hard a head is held to the base. Cross-validation picks one.
_STIFFNESS = (3.0, 1.0, 0.3, 0.1, 0.03)
_FOLDS = 4
_PASSAGES_PER_TEXT = 4
_BACKGROUND_WEIGHT = 0.25
# How far each kind of feature may move, next to an n-gram.
_FREEDOM_OF_STAGES = 0.7
_FREEDOM_OF_SCALE = 0.15


@dataclass(frozen=True)
class _Rows:
    """One row a passage, with the columns in which a head is changed."""

    ngrams: csr_array
    dense: Floats
    base: Floats
    targets: Floats
    weights: Floats

    def logits(self, change: Floats) -> Floats:
        width = self.ngrams.shape[1]
        logits: Floats = self.base + self.ngrams @ change[:width] + self.dense @ change[width:]
        return logits

    def loss(self, logits: Floats) -> float:
        return float(self.weights @ (np.logaddexp(0, logits) - self.targets * logits))


def adapt(
    base: Cascade, texts: Sequence[str], labels: Sequence[bool], background: Sequence[str] = ()
) -> Cascade:
    """Return the adapted cascade.

    Moderators mostly see bad comments, and a model taught by those alone would flag everything.
    So `background`, ordinary comments that nobody judged, is held near the base's scores.
    """
    cut = [_telling_passages(base, text) for text in [*texts, *background]]
    owners = np.repeat(np.arange(len(cut)), [len(parts) for parts in cut])
    parts = [part for text in cut for part in text]
    features, tier_logits = base.first_stage(parts)
    both_stages = np.hstack([tier_logits, base.bert.read(parts)])

    chances = expit(base.full.logits(features, both_stages))
    labelled = owners < len(texts)
    targets = chances.copy()
    targets[labelled] = np.asarray(labels)[owners[labelled]]
    # A removal is blamed on its passages in proportion to how bad they look.
    blame = np.where(targets == 1, chances + 0.05, 1)
    weights = blame / np.bincount(owners, blame)[owners] * np.where(labelled, 1, _BACKGROUND_WEIGHT)

    folds = np.array([_fold(parts) for parts in cut])[owners]
    full, _ = _adapt_head(base.full, features, both_stages, targets, weights, folds)
    quick, unseen = _adapt_head(base.quick, features, tier_logits, targets, weights, folds)

    # The exit may not clear what this community removes.
    clearable = np.array([len(part) >= SHORTEST_CLEARED for part in parts])
    removed = expit(unseen[clearable & (targets == 1) & (weights >= 0.5)])
    lowest = float(np.quantile(removed, 0.005, method="lower")) if len(removed) else 1
    return replace(base, quick=quick, full=full, exit=min(base.exit, lowest))


def _telling_passages(base: Cascade, text: str) -> list[str]:
    parts = passages(text)
    if len(parts) <= _PASSAGES_PER_TEXT:
        return parts
    worst_first = np.argsort(-base.quick.logits(*base.first_stage(parts)))
    return [parts[row] for row in worst_first[:_PASSAGES_PER_TEXT]]


def _fold(parts: list[str]) -> int:
    """Repeats of a text share a fold, or cross-validation would reward learning by heart."""
    return sum(parts[0].encode()) % _FOLDS


def _adapt_head(
    head: Head,
    features: csr_array,
    stages: Floats,
    targets: Floats,
    weights: Floats,
    folds: np.ndarray,
) -> tuple[Head, Floats]:
    """Return the new head, and the logit that each row got from a head that had not seen it."""
    used = np.unique(features.indices)
    base = head.logits(features, stages)
    centre = stages.mean(0)
    scale = _FREEDOM_OF_STAGES / (stages.std(0) + 1e-3) / stages.shape[1] ** 0.5
    dense = np.column_stack(
        [(stages - centre) * scale, base * _FREEDOM_OF_SCALE, np.ones_like(base)]
    )
    rows = _Rows(features[:, used], dense, base, targets, weights)

    stiffness, unseen = _cross_validate(rows, folds)
    change = _fit(rows, stiffness)
    on_ngrams, on_stages, (on_base, shift) = np.split(change, [len(used), -2])
    keep = 1 + on_base * _FREEDOM_OF_SCALE
    ngram_weights = keep * head.ngram_weights
    ngram_weights[used] += on_ngrams
    return Head(
        ngram_weights=ngram_weights.astype(np.float32),
        stage_weights=(keep * head.stage_weights + on_stages * scale).astype(np.float32),
        bias=(keep * head.bias + shift - centre @ (on_stages * scale)).astype(np.float32),
    ), unseen


def _cross_validate(rows: _Rows, folds: np.ndarray) -> tuple[float, Floats]:
    """Loosen the head for as long as that lowers the loss on unseen rows."""
    best: tuple[float, float, Floats] = (np.inf, _STIFFNESS[0], rows.base)
    for stiffness in _STIFFNESS:
        unseen = rows.base.copy()
        for fold in range(_FOLDS):
            others = replace(rows, weights=rows.weights * (folds != fold))
            unseen[folds == fold] = rows.logits(_fit(others, stiffness))[folds == fold]
        if rows.loss(unseen) >= best[0]:
            break
        best = (rows.loss(unseen), stiffness, unseen)
    return best[1], best[2]


def _fit(rows: _Rows, stiffness: float) -> Floats:
    """Logistic regression from an offset, which scikit-learn's does not take."""

    def loss_and_gradient(change: Floats) -> tuple[float, Floats]:
        logits = rows.logits(change)
        errors = rows.weights * (expit(logits) - rows.targets)
        gradient = np.concatenate([errors @ rows.ngrams, errors @ rows.dense])
        return rows.loss(logits) + stiffness / 2 * change @ change, gradient + stiffness * change

    start = np.zeros(rows.ngrams.shape[1] + rows.dense.shape[1])
    fitted = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-6)
    change: Floats = fitted.x
    return change
