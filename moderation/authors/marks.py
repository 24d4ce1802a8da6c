"""What moderators note about an author."""

from moderation.models import Author, Event, Member
from moderation.record.change import changing
from moderation.record.errors import Refused, check_unchanged


def mark_author(member: Member, author: Author, mark: str, was: str | None = None) -> None:
    """Set or clear the author's mark. `was` is the one that the member saw."""
    if mark not in ("", *Author.Mark.values):
        raise Refused("An author is watched, trusted, or neither.")
    with changing(member.community) as change:
        author.refresh_from_db()
        check_unchanged("Their mark", was, author.mark)
        Author.objects.filter(pk=author.pk).update(mark=mark)
        change.log(Event.Kind.MARKED, by=member.user, details={"author": author.pk, "mark": mark})


def note_author(member: Member, author: Author, text: str) -> None:
    with changing(member.community):
        if Author.objects.filter(pk=author.pk, erased=False):
            author.notes.create(by=member.user, text=text)
