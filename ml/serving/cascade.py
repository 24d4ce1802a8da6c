"""The cascade: the n-gram stage clears what is plainly fine, and BERT scores the rest."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ml.scores import CATEGORIES, Context, Floats, Result
from ml.serving.bert import Bert
from ml.serving.classifiers.classifier import LastStage
from ml.serving.ngram_tiers import NgramTiers, category_chances
from ml.text import ngrams
from ml.text.languages import detect
from ml.text.passages import passages

# N-grams know little about a short text, and BERT reads one in no time.
SHORTEST_CLEARED = 60
_CHUNK = 32
_HATE = CATEGORIES.index("identity_hate")


@dataclass(frozen=True)
class Head:
    """A linear model that turns n-grams and the stages' outputs into a calibrated logit.

    This is what the default recipe retrains.
    """

    ngram_weights: Floats
    stage_weights: Floats
    bias: Floats

    def logits(self, features: csr_array, stages: Floats) -> Floats:
        # Not a matrix product: BLAS would round a row differently in another batch.
        logits: Floats = features @ self.ngram_weights + (stages * self.stage_weights).sum(1)
        return logits + self.bias


@dataclass(frozen=True)
class Cascade:
    ngram_tiers: NgramTiers
    bert: Bert
    # The quick head reads the n-gram stage alone; the full one reads BERT too.
    quick: Head
    full: Head
    # A passage whose quick score is below this is cleared without BERT.
    exit_threshold: float
    # How far hate is ranked ahead of other abuse. It never changes what is flagged at 0.5.
    hate_lead: float = 0
    languages: tuple[str, ...] = ("en",)
    # The stage that a recipe adds. It gives the score, and the stages before it the categories.
    last: LastStage | None = None

    def score(
        self, texts: Sequence[str], contexts: Sequence[Context] = (), *, thorough: bool = False
    ) -> list[Result]:
        """Score each text. A thorough run clears nothing early."""
        contexts = contexts or [Context()] * len(texts)

        def score_from(start: int) -> list[Result]:
            chunk = slice(start, start + _CHUNK)
            results = self._score_chunk(texts[chunk], thorough)
            if self.last:
                results = self.last.revise(results, texts[chunk], contexts[chunk])
            return list(map(self._with_language, results, texts[chunk]))

        if len(texts) <= _CHUNK:
            return score_from(0) if texts else []
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            scored = pool.map(score_from, range(0, len(texts), _CHUNK))
            return [result for chunk in scored for result in chunk]

    def ngram_stage(self, parts: Sequence[str]) -> tuple[csr_array, Floats]:
        """Return the n-gram features of cleaned passages, and the n-gram stage's logits."""
        features = ngrams.features(parts, self.ngram_tiers.idf)
        return features, self.ngram_tiers.logits(features)

    def _with_language(self, result: Result, text: str) -> Result:
        language = detect(text)
        return replace(result, language=language, checked=language in (None, *self.languages))

    def _score_chunk(self, texts: Sequence[str], thorough: bool) -> list[Result]:
        by_text = [passages(text) for text in texts]
        sizes = np.array([len(parts) for parts in by_text])
        parts = [part for text in by_text for part in text]
        features, ngram_logits = self.ngram_stage(parts)
        quick = expit(self.quick.logits(features, ngram_logits))
        scores, categories = quick.copy(), category_chances(ngram_logits)

        short = np.repeat([len(text[0]) < SHORTEST_CLEARED for text in by_text], sizes)
        needs_bert = (quick >= self.exit_threshold) | short | thorough
        ready = self.bert.ready
        if ready and needs_bert.any():
            rows = np.flatnonzero(needs_bert)
            outputs = self.bert.predict([parts[row] for row in rows])
            stages = np.hstack([ngram_logits[rows], outputs])
            logits, hate = self.full.logits(features[rows], stages), outputs[:, _HATE]
            lead = self.hate_lead * logits.clip(0, 1) * np.logaddexp(0, hate + 2)
            scores[rows] = expit(logits + lead)
            categories[rows] = expit(outputs[:, : len(CATEGORIES)])

        table = np.column_stack([scores, quick, categories])
        return [
            _result(table[start:end], needed_bert=needs_bert[start:end].any(), had_bert=ready)
            for start, end in pairwise([0, *sizes.cumsum()])
        ]


def _result(table: Floats, *, needed_bert: bool, had_bert: bool) -> Result:
    """Combine the scores of a text's passages, a row each, by taking each column's maximum."""
    # Among many passages one looks doubtful by chance. The power cancels that. It barely
    # moves a sure score, and has a limit, so padding does not hide abuse.
    worst = table.max(0).astype(float) ** min(len(table) ** 0.25, 2)
    score, quick, *categories = worst.round(5).tolist()
    return Result(
        score=score,
        categories=dict(zip(CATEGORIES, categories, strict=True)),
        stages={"tiered": quick, "bert": score} if needed_bert and had_bert else {"tiered": quick},
        provisional=bool(needed_bert) and not had_bert,
    )
