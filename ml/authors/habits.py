"""How and about what an author writes, for a moderator to read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from urllib3.util import parse_url

from ml.authors.traits import HASHTAG, LINK, MENTION, READ, TRAITS, traits, words_of
from ml.serving.files import base_model
from ml.text import ngrams
from ml.text.languages import detect

Top = list[tuple[str, int]]
_SHOWN = 5


@dataclass(frozen=True)
class Habits:
    # For each trait, its mean over the texts.
    means: dict[str, float]
    topics: Top
    hashtags: Top
    mentions: Top
    links: Top
    domains: Top
    languages: Top


def habits(texts: Sequence[str]) -> Habits:
    means = dict(zip(TRAITS, np.mean([traits(text) for text in texts], 0).tolist(), strict=True))
    means["length"] = float(np.mean([len(text) for text in texts]))
    hashtags, mentions, links = (
        Counter(found for text in texts for found in pattern.findall(text[: 10 * READ]))
        for pattern in (HASHTAG, MENTION, LINK)
    )
    domains = Counter(filter(None, map(_domain, links.elements())))
    languages = Counter(filter(None, (detect(text[:READ]) for text in texts)))
    tops = (found.most_common(_SHOWN) for found in (hashtags, mentions, links, domains, languages))
    return Habits(means, _topics(texts), *tops)


def _topics(texts: Sequence[str]) -> Top:
    """Return the words that recur across the texts and are rare in general, with their counts."""
    used = Counter(word for text in texts for word in set(words_of(text)) - _stop_words())
    repeated = {word: count for word, count in used.items() if count > 1 and len(word) > 3}
    idf = base_model().ngram_tiers.idf
    weight = {w: np.log(n) * idf[ngrams.column_of(w)] for w, n in repeated.items()}
    return sorted(repeated.items(), key=lambda pair: -weight[pair[0]])[: 2 * _SHOWN]


def _domain(link: str) -> str | None:
    try:
        return (parse_url(link).host or "").removeprefix("www.")
    except ValueError:
        return None


@cache
def _stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS)
