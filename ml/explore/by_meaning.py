"""The default method: k-means on the encoder's vectors, with suspect texts clustered apart."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from ml.explore.clustering import MAX_FITTED, Clustering, k_means, nearest
from ml.progress import ProgressCallback
from ml.scores import CATEGORIES, LIKELY, Floats
from ml.serving.cascade import Cascade
from ml.serving.ngram_tiers import OUTPUTS

# Some texts' vectors, scores and categories.
Chunk = tuple[Floats, Floats, np.ndarray]

CLUSTERS = 50
# Texts from this score up are clustered apart from the rest.
SUSPECT_SCORE = 0.25
SUSPECT_SHARE = 0.4
# A cluster of harmless texts stands on its own only up to this mean distance from its centre.
MAX_MEAN_DISTANCE = 0.42
_MIN_TEXTS_PER_CLUSTER = 5
_CHUNK = 250
_GRAVEST_FIRST = np.array(
    [
        CATEGORIES.index(name)
        for name in (
            "self_harm",
            "threat",
            "identity_hate",
            "personal_data",
            "sexual",
            "spam",
            "insult",
            "obscene",
        )
    ]
)
# The encoder tells harmless words apart poorly, so a sketch of the n-grams joins its vector.
_SKETCH_WIDTH, _SKETCH_WEIGHT = 512, 0.6


def fit_predict(
    cascade: Cascade,
    texts: Sequence[str],
    repeats: Floats,
    count: int | None,
    on_progress: ProgressCallback,
) -> Clustering:
    def with_progress() -> Iterator[Chunk]:
        for number, chunk in enumerate(embed(cascade, texts)):
            on_progress(number * _CHUNK / len(texts))
            yield chunk

    chunks = with_progress()
    vectors, scores, categories = map(
        np.concatenate, zip(*islice(chunks, MAX_FITTED // _CHUNK), strict=True)
    )
    count = min(count or CLUSTERS, max(len(texts) // _MIN_TEXTS_PER_CLUSTER, 2))
    return assign(chain([(vectors, scores, categories)], chunks), repeats, count)


def split(cascade: Cascade, texts: Sequence[str], parts: int) -> tuple[np.ndarray, Floats]:
    """Return each text's part, and its distance from that part's centre."""
    chunks = (vectors for vectors, *_ in embed(cascade, texts))
    first = np.concatenate(list(islice(chunks, MAX_FITTED // _CHUNK)))
    kmeans = k_means(first, parts)
    part, distance = zip(*(nearest(kmeans, some) for some in chain([first], chunks)), strict=True)
    return np.concatenate(part), np.concatenate(distance)


def assign(chunks: Iterator[Chunk], repeats: Floats, count: int) -> Clustering:
    """Fit clusters to the first chunk, and put every chunk's texts in them."""
    first = vectors, scores, _ = next(chunks)
    weights, suspect = repeats[: len(vectors)], scores >= SUSPECT_SCORE
    if suspect.all() or not suspect.any():
        models = [k_means(vectors, count, weights)] * 2
    else:
        suspect_count = min(
            round(SUSPECT_SHARE * count), max(int(suspect.sum()) // _MIN_TEXTS_PER_CLUSTER, 1)
        )
        models = [
            k_means(vectors[rows], max(k, 1), weights[rows])
            for rows, k in [(~suspect, count - suspect_count), (suspect, suspect_count)]
        ]

    found = []
    for some, score, category in chain([first], chunks):
        (fine, near_fine), (bad, near_bad) = (nearest(model, some) for model in models)
        is_bad = score >= SUSPECT_SCORE
        found.append(
            (
                np.where(is_bad, count + bad, fine),
                np.where(is_bad, near_bad, near_fine),
                score,
                category,
            )
        )
    cluster, distance, score, category = map(np.concatenate, zip(*found, strict=True))

    spread = np.bincount(cluster, distance * repeats) / np.bincount(cluster, repeats).clip(1)
    catch_all = 2 * count
    # With no suspects to look at, the loose clusters are all there is to see.
    if suspect.any():
        cluster[(cluster < count) & (spread[cluster] > MAX_MEAN_DISTANCE)] = catch_all
    return Clustering(
        cluster,
        distance,
        score,
        np.ones(len(score)),
        category,
        catch_all,
        np.arange(len(vectors)),
        vectors,
    )


def embed(cascade: Cascade, texts: Sequence[str]) -> Iterator[Chunk]:
    """Yield the texts' vectors, scores and gravest categories, from each one's worst passage."""
    cascade.bert.prepare()

    def chunk(start: int) -> Chunk:
        parts = [cascade.worst_passages(text, 1)[0] for text in texts[start : start + _CHUNK]]
        features, outputs = cascade.both_stages(parts)
        chances = cascade.chances(features, outputs)
        scores, likely = chances[:, 0], chances[:, -len(CATEGORIES) :][:, _GRAVEST_FIRST] >= LIKELY
        category = np.where(likely.any(1), _GRAVEST_FIRST[likely.argmax(1)], -1)
        both = [
            normalize(outputs[:, len(OUTPUTS) + len(CATEGORIES) :]),
            _SKETCH_WEIGHT * _count_sketch(features),
        ]
        return normalize(np.hstack(both, dtype=np.float32)), scores, category

    # A few at a time, so that a cancelled run stops and results do not pile up.
    step = _CHUNK * (os.process_cpu_count() or 1) * 4
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        for start in range(0, len(texts), step):
            yield from pool.map(chunk, range(start, min(start + step, len(texts)), _CHUNK))


def _count_sketch(features: csr_array) -> Floats:
    signs = np.where(features.indices // _SKETCH_WIDTH % 2, 1, -1)
    folded = (features.data * signs, features.indices % _SKETCH_WIDTH, features.indptr)
    sketch: Floats = normalize(csr_array(folded, (features.shape[0], _SKETCH_WIDTH)).toarray())
    return sketch
