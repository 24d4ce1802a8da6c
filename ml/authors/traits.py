"""Numeric traits of one text, such as its rudeness, links and misspellings."""

import re
from functools import cache, lru_cache

import numpy as np
from scipy.special import expit

from ml.scores import Floats
from ml.serving.files import base_model
from ml.serving.ngram_tiers import OUTPUTS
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
_ABUSIVE, _SWEARING = 0.75, 0.95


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
        _chances(clean(text))["toxic"],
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


def _chances(cleaned: str) -> dict[str, float]:
    """Return the outputs of the base model's n-gram stage, as chances."""
    # That stage is fast, and the same whichever version is live.
    _, logits = base_model().ngram_tiers.predict([cleaned])
    return dict(zip(OUTPUTS, expit(logits[0]).tolist(), strict=True))


@lru_cache(maxsize=100_000)
def is_bad(word: str) -> bool:
    """Whether the word is abuse by itself, or a swear word, which the model takes lightly."""
    chances = _chances(word)
    return chances["toxic"] >= _ABUSIVE or chances["obscene"] >= _SWEARING


@cache
def _lexicons() -> tuple[frozenset[str], dict[str, float]]:
    # They take a moment and some memory, and most processes never need them.
    from spellchecker import SpellChecker
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return frozenset(SpellChecker()), SentimentIntensityAnalyzer().lexicon
