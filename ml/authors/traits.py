"""Numeric traits of one text, such as its rudeness, links and misspellings."""

import re
from functools import cache, lru_cache

import numpy as np
from scipy.special import expit

from ml.scores import LIKELY, Floats
from ml.serving.files import base_model
from ml.text.disguises import clean

TRAITS = (
    *("rudeness", "length", "hashtags", "mentions", "links"),
    *("bad words", "leetspeak", "misspellings", "sentiment"),
)
HASHTAG = re.compile(r"(?<![\w&/])#(\w*[^\W\d]\w*)")
MENTION = re.compile(r"(?<![\w/])@(\w+)")
LINK = re.compile(r"https?://[^\s<>\"')\]]*[^\s<>\"')\].,;:!?]")
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
_LEET = re.compile(r"[a-z][013457$@]+[a-z]", re.IGNORECASE)
# How many characters of a text are read. Habits show in its start as well as in all of it.
READ = 600


def traits(text: str) -> Floats:
    """Return a number for each of TRAITS."""
    return np.array(_cached_traits(text[:READ]))


def words_of(text: str) -> list[str]:
    return _WORD.findall(clean(_prose(text[:READ])))


@lru_cache(maxsize=50_000)
def _cached_traits(text: str) -> tuple[float, ...]:
    dictionary, valences = _lexicons()
    words = words_of(text)
    valence = sum(valences.get(word, 0) for word in words)
    return (
        _rudeness(clean(text)),
        len(text),
        *(len(pattern.findall(text)) for pattern in (HASHTAG, MENTION, LINK)),
        sum(map(is_bad, words)),
        len(_LEET.findall(_prose(text))),
        sum(word not in dictionary for word in words),
        # From -1 to 1, as VADER scales it.
        valence / (valence**2 + 15) ** 0.5,
    )


def _prose(text: str) -> str:
    return MENTION.sub(" ", HASHTAG.sub(" ", LINK.sub(" ", text)))


def _rudeness(cleaned: str) -> float:
    """Return the chance of `toxic` from the base model's n-gram stage."""
    # That stage is fast, and the same whichever version is live.
    ngram_tiers = base_model().ngram_tiers
    _, logits = ngram_tiers.predict([cleaned])
    return float(expit(logits[0, 0]))


@lru_cache(maxsize=100_000)
def is_bad(word: str) -> bool:
    return _rudeness(word) >= (1 + LIKELY) / 2


@cache
def _lexicons() -> tuple[frozenset[str], dict[str, float]]:
    # They take a moment and some memory, and most processes never need them.
    from spellchecker import SpellChecker
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return frozenset(SpellChecker()), SentimentIntensityAnalyzer().lexicon
