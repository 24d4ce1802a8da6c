"""Alvarez Vallero's method (2021): words, intensity and bad words, clustered by k-means."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.preprocessing import normalize

from ml.authors.traits import is_bad, words_of
from ml.explore.findings import CannotExplore
from ml.explore.grouping import (
    AT_ONCE,
    DROPPED,
    FITTED,
    Grouping,
    Report,
    k_means,
    nearest,
)
from ml.scores import Floats
from ml.text.languages import detect

Words = list[str]
Represent = Callable[[list[Words]], Floats]

CLUSTERS = {"bag-of-words": 50, "word2vec": 40, "fasttext": 100}
_SHORTEST = 3
_MOST_WORDS = 1000
_CORRELATED = 0.95
_EMBEDDED = 200_000


def group(
    method: str, texts: Sequence[str], repeats: Floats, count: int | None, report: Report
) -> Grouping:
    kept = np.flatnonzero([bool(_words(text)) for text in texts])
    if len(kept) < 10:
        raise CannotExplore("Too few comments are left after cleaning.")
    words = [_words(texts[row]) for row in kept[:_EMBEDDED]]
    represent = (
        _bag_of_words(words[:FITTED]) if method == "bag-of-words" else _embedding(method, words)
    )
    score, weight = np.zeros((2, len(texts)))

    def features(rows: np.ndarray) -> Floats:
        some = [_words(texts[row]) for row in rows]
        bad = np.array([sum(map(is_bad, words)) for words in some])
        weight[rows] = list(map(len, some))
        score[rows] = bad / weight[rows]
        return np.column_stack([represent(some), [_intensity(texts[row]) for row in rows], bad])

    fitted = kept[:FITTED]
    columns = _uncorrelated(sample := features(fitted))
    vectors = normalize(sample[:, columns]).astype(np.float32)
    means = k_means(vectors, count or CLUSTERS[method], repeats[fitted])
    cluster, distance = np.full(len(texts), DROPPED), np.zeros(len(texts))
    for start in range(0, len(kept), AT_ONCE):
        report(start / len(kept))
        rows = kept[start : start + AT_ONCE]
        cluster[rows], distance[rows] = nearest(
            means, normalize(features(rows)[:, columns]).astype(np.float32)
        )
    # By distinct texts, as one phrase that is often repeated is no catch-all.
    catch_all = int(np.bincount(cluster[kept]).argmax())
    return Grouping(
        cluster, distance, score, weight, np.full(len(texts), -1), catch_all, fitted, vectors
    )


def _words(text: str) -> Words:
    """None of a text that is too short, or in another language."""
    if len(text.strip()) < _SHORTEST or detect(text) not in (None, "en"):
        return []
    return [word for word in words_of(text) if word not in ENGLISH_STOP_WORDS]


def _intensity(text: str) -> float:
    return sum(letter.isupper() or letter == "!" for letter in text) / len(text)


def _bag_of_words(words: list[Words]) -> Represent:
    counter = CountVectorizer(analyzer=list, max_features=_MOST_WORDS, dtype=np.float32).fit(words)
    return lambda some: np.asarray(counter.transform(some).toarray())


def _embedding(method: str, words: list[Words]) -> Represent:
    try:
        from gensim.models import FastText, Word2Vec
    except ImportError:
        raise CannotExplore("This method needs gensim: pip install 'flagdesk[explore]'") from None
    # One worker gives the same result each time.
    settings = {"vector_size": 100, "min_count": 1, "epochs": 10, "sg": 1, "workers": 1, "seed": 0}
    known = (
        Word2Vec(words, **settings)
        if method == "word2vec"
        else FastText(words, bucket=100_000, **settings)
    ).wv
    return lambda some: np.array([known.get_mean_vector(one) for one in some])


def _uncorrelated(features: Floats) -> np.ndarray:
    """Keep each column that is not highly correlated with an earlier one."""
    with np.errstate(invalid="ignore", divide="ignore"):
        correlations = np.abs(np.corrcoef(features, rowvar=False, dtype=np.float32))
    return np.flatnonzero(~(np.triu(correlations, 1) > _CORRELATED).any(0))
