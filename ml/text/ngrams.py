"""Hashed word and character n-grams: what the n-gram stage and the heads read."""

import re
from array import array
from collections.abc import Sequence
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from ml.scores import Floats
from ml.text.words import cached_if_short

WIDTH = 2**18
_TOKEN = re.compile(r"[\w*']+|[^\w\s]")


def counts(passages: Sequence[str]) -> csr_array:
    """Count the n-grams of each cleaned passage."""
    rows = list(map(_hashes, passages))
    columns = (np.frombuffer(b"".join(rows), np.uint32) % WIDTH).astype(np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32) // 4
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
    return crc32(f"{word}\n".encode()) % WIDTH


def _hashes(passage: str) -> bytes:
    """Return the 32-bit hash of each of the passage's n-grams."""
    # The empty ends mark a first and a last word, and give even an empty passage one n-gram.
    words, prefixes, own = zip(*map(_word, ["", *_TOKEN.findall(passage), ""]), strict=True)
    # A CRC goes on from that of its prefix, so a pair is hashed without being joined.
    return array("I", map(crc32, words[1:], prefixes, strict=False)).tobytes() + b"".join(own)


# Words repeat, so this cache makes hashing several times faster than HashingVectorizer.
@cached_if_short
def _word(word: str) -> tuple[bytes, int, bytes]:
    """Return the word's bytes, the hash of a pair that it begins so far, and its own hashes."""
    padded = f" {word} "
    grams = {padded[i : i + n] for n in (3, 4, 5) for i in range(len(padded) - n + 1)}
    own = array("I", [crc32(gram.encode()) for gram in [word + "\n", *grams]] if word else [])
    return word.encode(), crc32(f"{word}\t".encode()), own.tobytes()
