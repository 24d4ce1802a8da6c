"""Hashed word and character n-grams: what the n-gram stage and the heads read."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ml.scores import Floats

WIDTH = 2**18
_TOKEN = re.compile(r"[\w*']+|[^\w\s]")


def counts(passages: Sequence[str]) -> csr_array:
    """Count the n-grams of each cleaned passage."""
    rows = [_columns(passage) for passage in passages]
    columns = np.concatenate(rows)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    matrix = csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), WIDTH))
    matrix.sum_duplicates()
    return matrix


def features(passages: Sequence[str], idf: Floats) -> csr_array:
    """Return TF-IDF rows of length one."""
    matrix = counts(passages)
    matrix.data = (1 + np.log(matrix.data)) * idf[matrix.indices]
    lengths = np.sqrt(np.add.reduceat(matrix.data**2, matrix.indptr[:-1]))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix


def column_of(word: str) -> int:
    return int(_word_columns(word)[0])


def _columns(passage: str) -> NDArray[np.int32]:
    tokens = _TOKEN.findall(passage)
    # The empty ends mark a first and a last word, and give even an empty passage one n-gram.
    pairs = [crc32(f"{a}\t{b}".encode()) % WIDTH for a, b in pairwise(["", *tokens, ""])]
    return np.concatenate([np.array(pairs, np.int32), *map(_word_columns, tokens)])


# Words repeat, so this cache makes hashing several times faster than HashingVectorizer.
@lru_cache(maxsize=100_000)
def _word_columns(word: str) -> NDArray[np.int32]:
    padded = f" {word} "
    grams = {padded[i : i + n] for n in (3, 4, 5) for i in range(len(padded) - n + 1)}
    return np.array([crc32(gram.encode()) % WIDTH for gram in [word + "\n", *grams]], np.int32)
