"""The default method: the scoring encoder's vectors, with most clusters spent on the suspect."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.preprocessing import normalize

from ml.explore.grouping import FITTED, Grouping, Report, k_means, nearest
from ml.scores import CATEGORIES, LIKELY, Floats
from ml.serving.cascade import Cascade
from ml.text.passages import passages

# Some texts' vectors, scores and categories.
Chunk = tuple[Floats, Floats, np.ndarray]

CLUSTERS = 50
# Texts from this score up are clustered apart from the rest.
SUSPECT = 0.25
SUSPECT_SHARE = 0.4
# A cluster of harmless texts stands on its own only if they are this close to its centre.
TIGHT = 0.42
_TEXTS_TO_A_CLUSTER = 5
_CHUNK = 250
_GRAVEST_FIRST = np.array(
    [CATEGORIES.index(name) for name in ("threat", "identity_hate", "insult", "obscene")]
)
# The encoder tells harmless words apart poorly, so a sketch of the n-grams joins its vector.
_SKETCH, _SKETCH_WEIGHT = 512, 0.6


def group(
    cascade: Cascade, texts: Sequence[str], repeats: Floats, count: int | None, report: Report
) -> Grouping:
    def told() -> Iterator[Chunk]:
        for number, chunk in enumerate(read(cascade, texts)):
            report(number * _CHUNK / len(texts))
            yield chunk

    chunks = told()
    vectors, scores, categories = map(
        np.concatenate, zip(*islice(chunks, FITTED // _CHUNK), strict=True)
    )
    count = min(count or CLUSTERS, max(len(texts) // _TEXTS_TO_A_CLUSTER, 2))
    return assign(chain([(vectors, scores, categories)], chunks), repeats, count)


def split(cascade: Cascade, texts: Sequence[str], parts: int) -> tuple[np.ndarray, Floats]:
    """Return each text's part, and its distance from that part's centre."""
    chunks = (vectors for vectors, *_ in read(cascade, texts))
    first = np.concatenate(list(islice(chunks, FITTED // _CHUNK)))
    means = k_means(first, parts)
    part, distance = zip(*(nearest(means, some) for some in chain([first], chunks)), strict=True)
    return np.concatenate(part), np.concatenate(distance)


def assign(chunks: Iterator[Chunk], repeats: Floats, count: int) -> Grouping:
    """Fit clusters to the first chunk, and put every chunk's texts in them."""
    first = vectors, scores, _ = next(chunks)
    weights, suspect = repeats[: len(vectors)], scores >= SUSPECT
    if suspect.all() or not suspect.any():
        sides = [k_means(vectors, count, weights)] * 2
    else:
        most = min(round(SUSPECT_SHARE * count), max(suspect.sum() // _TEXTS_TO_A_CLUSTER, 1))
        sides = [
            k_means(vectors[rows], max(k, 1), weights[rows])
            for rows, k in [(~suspect, count - most), (suspect, most)]
        ]

    found = []
    for some, score, category in chain([first], chunks):
        (fine, near_fine), (bad, near_bad) = (nearest(side, some) for side in sides)
        is_bad = score >= SUSPECT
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
        cluster[(cluster < count) & (spread[cluster] > TIGHT)] = catch_all
    return Grouping(
        cluster,
        distance,
        score,
        np.ones(len(score)),
        category,
        catch_all,
        np.arange(len(vectors)),
        vectors,
    )


def read(cascade: Cascade, texts: Sequence[str]) -> Iterator[Chunk]:
    """Read each text by its worst passage."""
    cascade.bert.prepare()

    def chunk(start: int) -> Chunk:
        parts = [_worst_passage(cascade, text) for text in texts[start : start + _CHUNK]]
        features, tier_logits = cascade.first_stage(parts)
        seen = cascade.bert.read(parts)
        scores = expit(cascade.full.logits(features, np.hstack([tier_logits, seen])))
        likely = expit(seen[:, _GRAVEST_FIRST]) >= LIKELY
        category = np.where(likely.any(1), _GRAVEST_FIRST[likely.argmax(1)], -1)
        both = [normalize(seen[:, len(CATEGORIES) :]), _SKETCH_WEIGHT * _sketch(features)]
        return normalize(np.hstack(both, dtype=np.float32)), scores, category

    # A few at a time, so that a cancelled run stops and results do not pile up.
    step = _CHUNK * (os.cpu_count() or 1) * 4
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for start in range(0, len(texts), step):
            yield from pool.map(chunk, range(start, min(start + step, len(texts)), _CHUNK))


def _sketch(features: csr_array) -> Floats:
    signs = np.where(features.indices // _SKETCH % 2, 1, -1)
    folded = (features.data * signs, features.indices % _SKETCH, features.indptr)
    sketch: Floats = normalize(csr_array(folded, (features.shape[0], _SKETCH)).toarray())
    return sketch


def _worst_passage(cascade: Cascade, text: str) -> str:
    parts = passages(text)
    return parts[
        int(cascade.quick.logits(*cascade.first_stage(parts)).argmax()) if parts[1:] else 0
    ]
