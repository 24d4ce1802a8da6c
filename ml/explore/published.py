"""Alvarez Vallero's method (2021): words, intensity and bad words, clustered by k-means."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.preprocessing import normalize

from ml.authors.traits import is_bad, words_of
from ml.explore.clustering import BATCH_SIZE, DROPPED, MAX_FITTED, Clustering, k_means, nearest
from ml.explore.findings import CannotExplore
from ml.neural import NEEDS_THE_EXTRA, has_the_extra
from ml.progress import ProgressCallback
from ml.scores import Floats
from ml.text.languages import detect

Words = list[str]
Vectorizer = Callable[[list[Words]], Floats]

CLUSTERS = {"bag-of-words": 50, "word2vec": 40, "fasttext": 100}
_MIN_LENGTH = 3
_MAX_FEATURES = 1000
_MAX_CORRELATION = 0.95
_MAX_EMBEDDED = 200_000


def fit_predict(
    method: str,
    texts: Sequence[str],
    repeats: Floats,
    count: int | None,
    on_progress: ProgressCallback,
) -> Clustering:
    kept = np.flatnonzero([bool(_words(text)) for text in texts])
    if len(kept) < 10:
        raise CannotExplore("Too few comments are left after cleaning.")
    words = [_words(texts[row]) for row in kept[:_MAX_EMBEDDED].tolist()]
    vectorize = (
        _bag_of_words(words[:MAX_FITTED]) if method == "bag-of-words" else _embedding(method, words)
    )
    score, weight = np.zeros((2, len(texts)))

    def features(rows: np.ndarray) -> Floats:
        some = [_words(texts[row]) for row in rows]
        bad = np.array([sum(map(is_bad, words)) for words in some])
        weight[rows] = list(map(len, some))
        score[rows] = bad / weight[rows]
        return np.column_stack([vectorize(some), [_intensity(texts[row]) for row in rows], bad])

    fitted = kept[:MAX_FITTED]
    columns = _uncorrelated(sample := features(fitted))
    vectors = normalize(sample[:, columns]).astype(np.float32)
    kmeans = k_means(vectors, count or CLUSTERS[method], repeats[fitted])
    cluster, distance = np.full(len(texts), DROPPED), np.zeros(len(texts))
    for start in range(0, len(kept), BATCH_SIZE):
        on_progress(start / len(kept))
        rows = kept[start : start + BATCH_SIZE]
        cluster[rows], distance[rows] = nearest(
            kmeans, normalize(features(rows)[:, columns]).astype(np.float32)
        )
    # By distinct texts with no bad word: neither abuse nor one repeated phrase is a catch-all.
    catch_all = int(np.bincount(cluster[kept], score[kept] == 0).argmax())
    return Clustering(
        cluster, distance, score, weight, np.full(len(texts), -1), catch_all, fitted, vectors
    )


def _words(text: str) -> Words:
    """Return the words that are not stop words; none if the text is too short or not English."""
    if len(text.strip()) < _MIN_LENGTH or detect(text) not in (None, "en"):
        return []
    return [word for word in words_of(text) if word not in ENGLISH_STOP_WORDS]


def _intensity(text: str) -> float:
    return sum(letter.isupper() or letter == "!" for letter in text) / len(text)


def _bag_of_words(words: list[Words]) -> Vectorizer:
    counter = CountVectorizer(analyzer=list, max_features=_MAX_FEATURES, dtype=np.float32)
    counter.fit(words)
    return lambda some: np.asarray(counter.transform(some).toarray())


def _embedding(method: str, words: list[Words]) -> Vectorizer:
    if not has_the_extra():
        raise CannotExplore(NEEDS_THE_EXTRA)
    # Only these two methods should load torch.
    from ml.explore.skip_gram import fit_skip_gram

    return fit_skip_gram(words, subwords=method == "fasttext")


def _uncorrelated(features: Floats) -> np.ndarray:
    """Keep each column that is not highly correlated with an earlier one."""
    with np.errstate(invalid="ignore", divide="ignore"):
        correlations = np.abs(np.corrcoef(features, rowvar=False, dtype=np.float32))
    return np.flatnonzero(~(np.triu(correlations, 1) > _MAX_CORRELATION).any(0))
