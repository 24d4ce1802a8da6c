"""A community's learned rules: a linear head for each, on the vector that BERT gives anyway."""

import re
from collections.abc import Mapping
from typing import TypedDict

import numpy as np
from scipy.special import expit

from ml.scores import Floats

WORD = re.compile(r"[a-z]{3,}")


class RuleHead(TypedDict):
    weights: list[float]
    bias: float
    # The exit clears no passage that has one of these.
    words: list[str]


class Rules:
    def __init__(self, heads: Mapping[str, RuleHead]) -> None:
        self.keys = tuple(heads)
        self._weights = np.array([head["weights"] for head in heads.values()], np.float32)
        self._biases = np.array([head["bias"] for head in heads.values()], np.float32)
        self._words = {word for head in heads.values() for word in head["words"]}

    def need_bert(self, passage: str) -> bool:
        return not self._words.isdisjoint(WORD.findall(passage))

    def chances(self, outputs: Floats) -> Floats:
        """Return a column for each rule, from outputs that end in the vector."""
        vectors = unit(outputs[:, -self._weights.shape[1] :])
        # Not a matrix product, which would round a row differently in another batch.
        chances: Floats = expit((vectors[:, None] * self._weights).sum(2) + self._biases)
        return chances


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.sqrt(np.square(vectors).sum(1, keepdims=True))
    return scaled
