"""Cluster a community's comments, and describe what was found."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.manifold import TSNE

from ml.authors.traits import words_of
from ml.explore import by_meaning, published
from ml.explore.clustering import DROPPED, Clustering
from ml.explore.findings import DEFAULT, CannotExplore, Findings, FoundCluster, Point
from ml.progress import ProgressCallback, ignore_progress
from ml.scores import CATEGORIES, Floats
from ml.serving.cascade import Cascade

MIN_TEXTS = 20
PERIODS = 12
_MAP_POINTS = 1500
_NAMING_SAMPLE = 1000
_PHRASES = 3
_EXAMPLES = 3


def explore(
    cascade: Cascade,
    texts: Sequence[str],
    method: str = DEFAULT,
    *,
    clusters: int | None = None,
    on_progress: ProgressCallback = ignore_progress,
) -> Findings:
    """Cluster the texts, which should be in order of time, and describe and map the clusters."""
    distinct = list(dict.fromkeys(texts))
    if len(distinct) < MIN_TEXTS:
        raise CannotExplore(f"It takes at least {MIN_TEXTS} different comments.")
    random.Random(0).shuffle(distinct)
    places = {text: place for place, text in enumerate(distinct)}
    place = np.array([places[text] for text in texts])
    repeats = np.bincount(place).astype(float)

    def on_fit_progress(share: float) -> None:
        on_progress(0.85 * share)

    if method == DEFAULT:
        clustering = by_meaning.fit_predict(cascade, distinct, repeats, clusters, on_fit_progress)
    else:
        clustering = published.fit_predict(method, distinct, repeats, clusters, on_fit_progress)
    on_progress(0.85)
    cluster, first_row = clustering.cluster[place], np.unique(place, return_index=True)[1]
    rows = CommentTable(
        texts,
        clustering.score[place],
        clustering.weight[place],
        clustering.distance[place],
        clustering.category[place],
        len(texts),
        np.arange(len(texts)),
    )
    found = [
        describe_cluster(
            rows, np.flatnonzero(cluster == number), is_catch_all=number == clustering.catch_all
        )
        for number in np.unique(cluster[cluster != DROPPED])
    ]
    found.sort(key=lambda one: (one.is_catch_all, -one.score))
    return Findings(found, _map_points(clustering, first_row), rows.score)


@dataclass
class CommentTable:
    """A row for each comment. `position` is its index among `total`, in order of time."""

    texts: Sequence[str]
    score: Floats
    weight: Floats
    distance: Floats
    category: np.ndarray
    total: int
    position: np.ndarray
    phrase_shares: dict[str, float] = field(init=False)

    def __post_init__(self) -> None:
        self.phrase_shares = _phrase_shares(self.texts, 20 * _NAMING_SAMPLE)


def describe_cluster(
    rows: CommentTable, members: np.ndarray, *, is_catch_all: bool = False
) -> FoundCluster:
    central_first = members[np.argsort(rows.distance[members], kind="stable")]
    distinct = list({rows.texts[row]: int(row) for row in central_first}.values())
    category = Counter(rows.category[members].tolist()).most_common(1)[0][0]
    periods = np.bincount(rows.position[members] * PERIODS // rows.total, minlength=PERIODS)
    name = "" if is_catch_all else _name([rows.texts[row] for row in members], rows.phrase_shares)
    return FoundCluster(
        members=members,
        name=name,
        category=CATEGORIES[category] if category >= 0 else "",
        score=float(np.average(rows.score[members], weights=rows.weight[members])),
        trend=periods.tolist(),
        typical=distinct[:_EXAMPLES],
        borderline=distinct[_EXAMPLES:][-_EXAMPLES:],
        is_catch_all=is_catch_all,
    )


def _phrase_shares(texts: Sequence[str], sample_size: int) -> dict[str, float]:
    """Return the share of the texts that hold each word and pair of words."""
    sample = random.Random(0).sample(texts, min(sample_size, len(texts)))
    found: Counter[str] = Counter()
    for words in map(words_of, sample):
        pairs = (pair for pair in pairwise(words) if not ENGLISH_STOP_WORDS.issuperset(pair))
        found.update({*words, *map(" ".join, pairs)} - ENGLISH_STOP_WORDS)
    return {phrase: count / len(sample) for phrase, count in found.items() if count > 1}


def _name(texts: Sequence[str], phrase_shares: dict[str, float]) -> str:
    """Name a cluster by phrases that are common in it and rare elsewhere, with no word twice."""
    own = _phrase_shares(texts, _NAMING_SAMPLE)
    distinctive = sorted(
        own,
        key=lambda p: (-own[p] * np.log(1 + own[p] / (phrase_shares.get(p, 0) + 1e-3)), -len(p), p),
    )
    chosen: list[str] = []
    for phrase in distinctive[:50]:
        if not set(phrase.split()) & set(" ".join(chosen).split()):
            chosen.append(phrase[:30])
    return ", ".join(chosen[:_PHRASES])


def _map_points(clustering: Clustering, first_row: np.ndarray) -> list[Point]:
    """Return a t-SNE map of a sample, in which the catch-all is thinned so that the rest shows."""
    is_loose = clustering.cluster[clustering.fitted] == clustering.catch_all
    chosen = np.r_[
        np.flatnonzero(~is_loose)[: 2 * _MAP_POINTS // 3],
        np.flatnonzero(is_loose)[: _MAP_POINTS // 3],
    ]
    jitter = np.random.default_rng(0).normal(0, 1e-4, (len(chosen), 1))
    vectors = clustering.vectors[chosen] + jitter
    vectors = PCA(min(30, *vectors.shape), random_state=0).fit_transform(vectors)
    perplexity = min(30, (len(chosen) - 1) / 3)
    places = TSNE(perplexity=perplexity, init="random", max_iter=500, random_state=0).fit_transform(
        vectors
    )
    places = (places - places.min(0)) / np.ptp(places, axis=0).clip(1e-6)
    rows = first_row[clustering.fitted[chosen]].tolist()
    return [Point(row, x, y) for row, (x, y) in zip(rows, places.tolist(), strict=True)]
