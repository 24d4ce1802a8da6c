"""A cache for work on single words."""

from collections.abc import Callable
from functools import lru_cache

_LONGEST = 64


def cached_if_short[Result](work: Callable[[str], Result]) -> Callable[[str], Result]:
    """Words repeat. A long one does not, and would only fill the memory."""
    cached = lru_cache(maxsize=100_000)(work)
    return lambda word: cached(word) if len(word) <= _LONGEST else work(word)
