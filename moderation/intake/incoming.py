"""A comment as it was sent. What the platform leaves out is unknown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

_NUMBERS = ("verified", "default_avatar", "posts", "followers", "following")


@dataclass(frozen=True, slots=True)
class Details:
    """The parts of a comment that few platforms send, already validated."""

    profile: Mapping[str, Any] = field(default_factory=dict)
    mentions: Sequence[str] = ()
    quote: str | None = None
    repost: str | None = None
    votes: int | None = None
    reposts: int | None = None
    client: str | None = None
    attachments: Sequence[Mapping[str, str]] | None = None


@dataclass(frozen=True, slots=True)
class Incoming:
    """Already validated."""

    id: str
    text: str
    author: str | None = None
    thread: str | None = None
    parent: str | None = None
    url: str | None = None
    created_at: datetime | None = None
    edited_at: datetime | None = None
    metadata: dict[str, Any] | None = None
    details: Details | None = None
    channel: str | None = None

    @property
    def content(self) -> dict[str, Any]:
        """What its revision holds of it."""
        return {"text": self.text, "url": self.url or "", "metadata": self.metadata}


def facts_of(
    details: Details, authors: Mapping[str, int], posted_at: datetime
) -> dict[str, Any] | None:
    """Return what a revision keeps. Other people are in it by number, so they can be erased."""
    profile = details.profile
    features = {name: profile.get(name) for name in _NUMBERS} | {
        "votes": details.votes,
        "client": details.client,
        "bio length": len(profile["bio"]) if "bio" in profile else None,
        "has a location": bool(profile["location"]) if "location" in profile else None,
        "account age": (posted_at - datetime.fromisoformat(profile["created"])).days
        if "created" in profile
        else None,
        **{f"category {name}": value for name, value in profile.get("categories", {}).items()},
    }
    facts = {
        "features": {name: value for name, value in features.items() if value is not None},
        "mentions": [authors[name] for name in details.mentions],
        "quote": details.quote,
        "repost": details.repost,
    }
    return {name: value for name, value in facts.items() if value} | attached(details) or None


def attached(details: Details | None) -> dict[str, Any]:
    """Return the fact of the attachments. An empty list says that there are none."""
    return (
        {"attachments": details.attachments} if details and details.attachments is not None else {}
    )
