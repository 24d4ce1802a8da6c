"""The tiered recipe's features: TF-IDF of stemmed words, projected by SVD, and some numbers."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ml.scores import Context, Floats
from ml.text.disguises import clean

_WORD = re.compile(r"[\w*']+|[?!]")


@dataclass(frozen=True)
class Analyzer:
    """Splits a text, and optionally its parent, into n-grams of stemmed words."""

    stop_words: frozenset[str]
    ngrams: int
    parent: bool

    def terms(self, text: str, context: Context) -> list[str]:
        of_parent = self._ngrams(context.parent) if self.parent else []
        return [*self._ngrams(text), *(f"^{term}" for term in of_parent)]

    def _ngrams(self, text: str) -> list[str]:
        stems = [_stem(w) for w in _WORD.findall(clean(text)) if w not in self.stop_words]
        return [
            " ".join(stems[start : start + size])
            for size in range(1, self.ngrams + 1)
            for start in range(len(stems) - size + 1)
        ]


@dataclass(frozen=True)
class TermFeatures:
    analyzer: Analyzer
    vocabulary: dict[str, int]
    idf: Floats
    # A row for each term.
    projection: Floats
    # Imputed where a number is unknown.
    median_numbers: Floats

    def transform(self, text: str, context: Context) -> Floats:
        terms = self.analyzer.terms(text, context)
        columns, weights = tf_idf(terms, self.vocabulary, self.idf)
        known = numeric_features(text, context)
        known = np.where(np.isnan(known), self.median_numbers, known)
        return np.concatenate([weights @ self.projection[columns], known], dtype=np.float32)


def tf_idf(
    terms: Sequence[str], vocabulary: dict[str, int], idf: Floats
) -> tuple[list[int], Floats]:
    """Return the columns and values of a row of length one."""
    counts = Counter(vocabulary[term] for term in terms if term in vocabulary)
    weights = (1 + np.log(list(counts.values()))) * idf[list(counts)]
    return list(counts), weights / (np.linalg.norm(weights) or 1)


def numeric_features(text: str, context: Context) -> Floats:
    """Return the length and the context's numbers, scaled to suit a linear tier too."""
    found = (len(text), context.votes, context.depth, context.seconds_since_parent)
    return np.arcsinh([math.nan if number is None else number for number in found]) / 10


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    # It loads thirty languages, and few sites use this recipe.
    import snowballstemmer

    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
