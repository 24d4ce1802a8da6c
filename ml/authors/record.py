"""What was known of an author and a thread when a comment was posted."""

import math
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ml.authors.traits import TRAITS, traits
from ml.scores import Context

# How many earlier comments are read: the author's, and the thread's.
BY_AUTHOR = 50
IN_THREAD = 5
DAY = 86_400
# A label that comes with no time counts as known this long after its comment.
REVIEW_SECONDS = 600
# The removal rate above which an author is a repeat offender.
REPEAT_OFFENDER = 0.05
# A record starts as this many comments, of which this share was removed.
_PRIOR_COMMENTS, _PRIOR_SHARE = 40, 0.02


@dataclass(frozen=True, slots=True)
class Post:
    text: str
    at: float
    author: object = None
    # When a person's verdict on it became known, and whether that was to remove it.
    judged_at: float = math.inf
    removed: bool = False
    # What the platform said of it and its author, by name: numbers, or categories as text.
    facts: Mapping[str, Any] = field(default_factory=dict)


def removal_rate(removed: Any, comments: Any) -> Any:
    """Return the share of comments that were removed, shrunk towards a prior."""
    # So that one removal of one comment does not make a repeat offender.
    return (removed + _PRIOR_COMMENTS * _PRIOR_SHARE) / (comments + _PRIOR_COMMENTS)


def describe(post: Post, own: Sequence[Post], thread: Sequence[Post], context: Context) -> Context:
    """Return the context with features of the post's author and thread added.

    `own` and `thread` are the posts before it, oldest first. Its own verdict is never read.
    """
    numbers = {k: float(v) for k, v in post.facts.items() if isinstance(v, int | float)}
    if post.author is not None:
        numbers |= _author_features(own[-BY_AUTHOR:], post.at)
    if lines := thread[-IN_THREAD:]:
        rudeness = [traits(line.text)[0] for line in lines]
        numbers |= {
            "thread rudeness": float(np.mean(rudeness)),
            "last line's rudeness": rudeness[-1],
            "own share of thread": float(np.mean([line.author == post.author for line in lines])),
            "pause in thread": post.at - lines[-1].at,
        }
    categories = {name: value for name, value in post.facts.items() if isinstance(value, str)}
    return replace(context, numbers=numbers, categories=categories)


def _author_features(own: Sequence[Post], now: float) -> dict[str, float]:
    if not own:
        return {"comments": 0}
    table = np.array([traits(post.text) for post in own])
    verdicts = [post.removed for post in own if post.judged_at < now]
    numbers = dict(zip(TRAITS, table.mean(0).tolist(), strict=True)) | {
        "comments": len(own),
        "comments a day": len(own) / max((now - own[0].at) / DAY, 1),
        "pause": now - own[-1].at,
        "last rudeness": table[-1, 0],
        "worst rudeness": float(table[:, 0].max()),
    }
    if verdicts:
        numbers |= {"removed": sum(verdicts), "share removed": sum(verdicts) / (len(verdicts) + 2)}
    return numbers


class Memory:
    """Keeps each author's and thread's latest posts, to describe posts that come in order."""

    def __init__(self) -> None:
        self._by_author: dict[object, deque[Post]] = defaultdict(lambda: deque(maxlen=BY_AUTHOR))
        self._by_thread: dict[object, deque[Post]] = defaultdict(lambda: deque(maxlen=IN_THREAD))

    def describe_next(self, post: Post, thread: object, context: Context) -> Context:
        own = deque[Post]() if post.author is None else self._by_author[post.author]
        lines = deque[Post]() if thread is None else self._by_thread[thread]
        described = describe(post, list(own), list(lines), context)
        own.append(post)
        lines.append(post)
        return described
