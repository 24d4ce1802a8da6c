"""Turn contexts into rows of numbers. What is missing is marked so, and is not zero."""

from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from ml.scores import Context, Floats

_FEWEST_SEEN = 10
_MOST_CATEGORIES = 200


class Encoding(TypedDict):
    """In lists, as PostgreSQL would put the keys of an object in another order."""

    numbers: list[str]
    # Each number's mean and spread.
    scales: list[list[float]]
    categories: list[list[str]]


def fit_encoding(contexts: Sequence[Context]) -> Encoding:
    numbers = {}
    for name in sorted({name for context in contexts for name in context.numbers}):
        values = np.arcsinh([c.numbers[name] for c in contexts if name in c.numbers])
        if len(values) >= _FEWEST_SEEN:
            numbers[name] = [float(values.mean()), float(values.std()) or 1]
    seen = Counter(pair for context in contexts for pair in context.categories.items())
    common = [list(pair) for pair, n in seen.most_common(_MOST_CATEGORIES) if n >= _FEWEST_SEEN]
    return {"numbers": list(numbers), "scales": list(numbers.values()), "categories": common}


def encode(encoding: Encoding, contexts: Sequence[Context]) -> Floats:
    """Each number scaled, whether each is there, and then a column for each category."""
    names = encoding["numbers"]
    mean, spread = np.reshape(encoding["scales"], (-1, 2)).T
    raw = np.array([[c.numbers.get(name, np.nan) for name in names] for c in contexts])
    scaled = np.nan_to_num((np.arcsinh(raw) - mean) / spread).clip(-4, 4)
    chosen = [[c.categories.get(k) == v for k, v in encoding["categories"]] for c in contexts]
    return np.hstack([scaled, ~np.isnan(raw), chosen], dtype=np.float32)
