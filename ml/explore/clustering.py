"""What the clustering methods share: their result, and k-means."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans

from ml.scores import Floats

# A text that a method leaves out.
DROPPED = -1
# Clusters are fitted to this many texts, and the rest then join the nearest.
MAX_FITTED = 20_000
BATCH_SIZE = 2000


@dataclass(frozen=True)
class Clustering:
    """A method's result: an entry for each distinct text, in the random order given."""

    cluster: np.ndarray
    # From the centre of its cluster.
    distance: Floats
    # How abusive it looks, by the method's own measure, and its weight in a cluster's mean.
    score: Floats
    weight: Floats
    # Its gravest category's index in CATEGORIES, or -1.
    category: np.ndarray
    # The cluster of all that has nothing in common.
    catch_all: int
    # The indices of the texts that were fitted, and their vectors.
    fitted: np.ndarray
    vectors: Floats


def k_means(vectors: Floats, count: int, weights: Floats | None = None) -> KMeans:
    count = min(count, len(np.unique(vectors[:2000], axis=0)))
    return KMeans(count, n_init=1, random_state=0).fit(vectors, sample_weight=weights)


def nearest(kmeans: KMeans, vectors: Floats) -> tuple[np.ndarray, Floats]:
    distances = kmeans.transform(vectors)
    return distances.argmin(1), distances.min(1)
