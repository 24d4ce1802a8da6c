"""Centralities of a directed graph, as sparse matrix products."""

import numpy as np
from scipy.sparse import csr_array

from ml.scores import Floats

CENTRALITIES = (
    *("degree", "in-degree", "out-degree"),
    *("eigenvector", "clustering", "closeness", "betweenness"),
)
# Closeness and betweenness are exact up to this many authors, and sampled above.
PIVOTS = 512
_PIVOTS_PER_BATCH = 32
# Further than this counts as out of reach, so that a long chain cannot take hours.
_MAX_DEPTH = 30
_ROWS_PER_BATCH = 5000


def adjacency(count: int, sources: np.ndarray, targets: np.ndarray) -> csr_array:
    """Return the adjacency matrix, with repeated edges counted once and no self-loops."""
    others = sources != targets
    edges = (np.ones(others.sum(), bool), (sources[others], targets[others]))
    return csr_array(edges, (count, count)).astype(np.float32)


def undirected(graph: csr_array) -> csr_array:
    return graph.maximum(graph.T).tocsr()


def centralities(graph: csr_array, pivots: int = PIVOTS) -> dict[str, Floats]:
    """Return each of CENTRALITIES for every node, scaled as networkx scales them.

    All but in- and out-degree ignore direction.
    """
    both = undirected(graph)
    others = max(graph.shape[0] - 1, 1)
    degrees = [matrix.sum(axis) / others for matrix, axis in [(both, 0), (graph, 0), (graph, 1)]]
    found = (
        *degrees,
        _eigenvector(both),
        _clustering(both),
        *_closeness_and_betweenness(both, pivots),
    )
    return dict(zip(CENTRALITIES, found, strict=True))


def _eigenvector(graph: csr_array) -> Floats:
    vector = np.ones(graph.shape[0])
    for _ in range(200):
        # With itself added, or on a bipartite graph the iteration would oscillate.
        vector = vector + graph @ vector
        vector /= np.linalg.norm(vector)
    return vector


def _clustering(graph: csr_array) -> Floats:
    """Return each node's clustering coefficient."""
    # Each edge points to its busier end, so that no hub's neighbours are all paired up.
    degree, edges = graph.sum(0), graph.tocoo()
    rank = np.argsort(np.argsort(degree, kind="stable"))
    upward = rank[edges.row] < rank[edges.col]
    up = adjacency(len(degree), edges.row[upward], edges.col[upward])
    down, triangles = up.T.tocsr(), np.zeros(len(degree))
    for start in range(0, len(degree), _ROWS_PER_BATCH):
        rows = slice(start, start + _ROWS_PER_BATCH)
        # By their lowest and highest corners, and then by their middle one.
        closed = (up[rows] @ up) * up[rows]
        triangles += closed.sum(0)
        triangles[rows] += closed.sum(1) + ((down[rows] @ up) * up[rows]).sum(1)
    shares: Floats = 2 * triangles / np.maximum(degree * (degree - 1), 1)
    return shares


def _closeness_and_betweenness(graph: csr_array, max_pivots: int) -> tuple[Floats, Floats]:
    count = graph.shape[0]
    linked = np.flatnonzero(graph.sum(0))
    pivots = np.random.default_rng(0).permutation(linked)[:max_pivots]
    reached, distance, between = np.zeros((3, count))
    for start in range(0, len(pivots), _PIVOTS_PER_BATCH):
        levels, shares = _brandes(graph, pivots[start : start + _PIVOTS_PER_BATCH])
        reached += (levels > 0).sum(1)
        distance += levels.clip(0).sum(1)
        between += shares
    sampling_weight = len(linked) / max(len(pivots), 1)
    closeness = reached / np.maximum(distance, 1) * reached * sampling_weight / max(count - 1, 1)
    return closeness, between * sampling_weight / max((count - 1) * (count - 2), 1)


def _brandes(graph: csr_array, pivots: np.ndarray) -> tuple[np.ndarray, Floats]:
    """Return each author's distance from each pivot (-1 if none), and their share of its paths."""
    paths = np.zeros((graph.shape[0], len(pivots)))
    paths[pivots, range(len(pivots))] = 1
    levels, front = paths.astype(np.int8) - 1, paths
    for level in range(1, _MAX_DEPTH + 1):
        front = (graph @ front) * (levels < 0)
        if not front.any():
            break
        paths = paths + front
        levels[front > 0] = level
    shares = np.zeros_like(paths)
    for level in range(levels.max(), 1, -1):
        beyond = (levels == level) * (1 + shares) / np.maximum(paths, 1)
        shares += (levels == level - 1) * paths * (graph @ beyond)
    return levels, shares.sum(1)
