"""Write a sanction, or its end, for a person and for an automation alike."""

from datetime import timedelta
from typing import Any

from moderation.models import Author, Event, Sanction, User
from moderation.record.change import Change


def has_one(author: Author, kind: str) -> bool:
    """Whether such a mute or ban stands. Two would leave the platform unsure what an end means."""
    standing = author.sanctions.filter(kind=kind, undone_at=None, has_ended=False)
    return kind in Sanction.LASTING and standing.exists()


def impose(
    change: Change, author: Author, kind: str, length: timedelta | None, **about: Any
) -> Sanction:
    until = change.now + length if length and kind in Sanction.LASTING else None
    made = change.community.sanctions.create(
        author=author, kind=kind, created_at=change.now, until=until, **about
    )
    change.log(Event.Kind.SANCTIONED, by=made.by, sanction=made)
    return made


def lift(change: Change, sanction: Sanction, by: User | None) -> None:
    Sanction.objects.filter(pk=sanction.pk).update(undone_at=change.now)
    # One that ran out has been lifted already, and a newer one may stand in its place.
    if not sanction.has_ended:
        change.log(Event.Kind.LIFTED, by=by, sanction=sanction)
