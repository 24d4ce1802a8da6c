"""Turn contexts into rows of numbers. What is missing is marked so, and is not zero."""

from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from ml.scores import Context, Floats

_MIN_COUNT = 10
_MAX_CATEGORIES = 200


class ContextEncoding(TypedDict):
    """Which numbers and categories of a context become columns, and how numbers are scaled."""

    # In lists, as PostgreSQL would put the keys of an object in another order.

    numbers: list[str]
    # Each number's mean and standard deviation.
    scales: list[list[float]]
    categories: list[list[str]]


def fit_encoding(contexts: Sequence[Context]) -> ContextEncoding:
    numbers = {}
    for name in sorted({name for context in contexts for name in context.numbers}):
        values = np.arcsinh([c.numbers[name] for c in contexts if name in c.numbers])
        if len(values) >= _MIN_COUNT:
            numbers[name] = [float(values.mean()), float(values.std()) or 1]
    seen = Counter(pair for context in contexts for pair in context.categories.items())
    common = [list(pair) for pair, n in seen.most_common(_MAX_CATEGORIES) if n >= _MIN_COUNT]
    return {"numbers": list(numbers), "scales": list(numbers.values()), "categories": common}


def encode(encoding: ContextEncoding, contexts: Sequence[Context]) -> Floats:
    """Return a row for each context: scaled numbers, whether each is known, one-hot categories."""
    names = encoding["numbers"]
    mean, std = np.reshape(encoding["scales"], (-1, 2)).T
    raw = np.array([[c.numbers.get(name, np.nan) for name in names] for c in contexts])
    scaled = np.nan_to_num((np.arcsinh(raw) - mean) / std).clip(-4, 4)
    one_hot = [[c.categories.get(k) == v for k, v in encoding["categories"]] for c in contexts]
    return np.hstack([scaled, ~np.isnan(raw), one_hot], dtype=np.float32)
