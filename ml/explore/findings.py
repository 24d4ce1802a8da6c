"""The results of an exploration. A row is a comment's index among those that were given."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ml.scores import Floats

DEFAULT = "meaning"
METHODS = (DEFAULT, "bag-of-words", "word2vec", "fasttext")


class CannotExplore(ValueError):
    """The comments cannot be clustered by this method. The message says why."""


@dataclass(frozen=True)
class FoundCluster:
    """A cluster's rows and its description, before it is stored."""

    members: np.ndarray
    name: str
    category: str
    # The model's mean score; for the published methods, bad words per word.
    score: float
    # Its number of comments in each period. The periods hold equal numbers of all comments.
    trend: list[int]
    typical: list[int]
    borderline: list[int]
    is_catch_all: bool


class Point(NamedTuple):
    row: int
    # From 0 to 1.
    x: float
    y: float


@dataclass(frozen=True)
class Findings:
    # Worst first, and the catch-all last.
    clusters: list[FoundCluster]
    points: list[Point]
    scores: Floats
