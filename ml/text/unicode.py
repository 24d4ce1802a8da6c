"""Unicode normalisation that no text can make slow or huge."""

import unicodedata
from functools import cache

import regex

# Normalising sorts a letter's marks, in quadratic time. No script needs this many.
_PILE_OF_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f]{15})[\p{M}\uff9e\uff9f]+")
_LONGEST_EXPANSION = 3


def normalised(text: str) -> str:
    """Return the text in NFKC, less piles of marks and signs that stand for whole phrases."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", _phrases().sub(" ", _PILE_OF_MARKS.sub(r"\1", text)))


@cache
def _phrases() -> regex.Pattern[str]:
    signs = (
        sign
        for sign in map(chr, range(0x2000, 0x10000))
        if len(unicodedata.normalize("NFKC", sign)) > _LONGEST_EXPANSION
    )
    return regex.compile(f"[{''.join(signs)}]+")
