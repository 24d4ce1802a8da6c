"""Warn, mute or ban an author, or remove all that they wrote; and take that back."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from moderation.models import Author, Event, Member, Sanction, SanctionAppeal, Status, Verdict
from moderation.record.change import Change, changing
from moderation.record.errors import Conflict, Refused
from moderation.review.decide import decide
from moderation.review.undo import undo

Kind = Sanction.Kind

MOST_REMOVED = 5000


def sanction(
    member: Member, author: Author, kind: str, reason: str, days: int | None = None
) -> Sanction:
    if kind == Kind.MUTE and not days:
        raise Refused("Say for how many days.", "days")
    with changing(member.community) as change:
        author.refresh_from_db()
        if author.erased:
            raise Conflict("This person was erased.", cause="erased")
        # Two at once would leave the platform unsure what the end of one means.
        if kind in Sanction.LASTING and author.sanctions.filter(
            kind=kind, undone_at=None, has_ended=False
        ):
            raise Conflict(
                f"They have a {kind} already. Undo it to set another.", cause="sanctioned"
            )
        made = member.community.sanctions.create(
            author=author,
            kind=kind,
            reason=reason,
            by=member.user,
            created_at=change.now,
            until=change.now + timedelta(days=days) if days and kind in Sanction.LASTING else None,
            batch=_remove_all(member, author) if kind == Kind.REMOVE_ALL else None,
        )
        change.log(Event.Kind.SANCTIONED, by=member.user, sanction=made)
        return made


def undo_sanction(member: Member, sanction: Sanction) -> None:
    with changing(member.community) as change:
        sanction.refresh_from_db()
        if sanction.undone_at:
            raise Conflict("That was undone already.", cause="undone")
        _undo(change, member, sanction)


def end_sanctions() -> None:
    """Tell platforms that have no clock for it that a mute or a ban is over."""
    over = Sanction.objects.filter(until__lte=timezone.now(), has_ended=False, undone_at=None)
    for ended in over.select_related("community"):
        with changing(ended.community) as change:
            if over.filter(pk=ended.pk).update(has_ended=True):
                change.log(Event.Kind.LIFTED, sanction=ended)


def answer_sanction_appeal(
    member: Member, sanction: Sanction, *, upheld: bool, message: str
) -> None:
    with changing(member.community) as change:
        sanction.refresh_from_db()
        if sanction.by_id == member.user_id and member.community.members.count() > 1:
            raise Conflict(
                "This appeal is against your decision, so a colleague answers it.", cause="own"
            )
        if not upheld and not message.strip():
            raise Refused("To turn an appeal down, write a message that says why.", "message")
        waiting = SanctionAppeal.objects.filter(sanction=sanction, answered_at=None)
        if not waiting.update(answered_at=change.now, is_upheld=upheld, message=message):
            raise Conflict("That appeal has been answered already.", cause="answered")
        if upheld:
            _undo(change, member, sanction)


def _remove_all(member: Member, author: Author) -> UUID:
    """Nobody read them one by one, so they go as a wave does, and teach the model nothing."""
    shown = author.comments.exclude(status__in=[Status.REMOVED, Status.DELETED]).order_by("-pk")
    versions = dict(shown.values_list("pk", "version")[:MOST_REMOVED])
    if not (decisions := decide(member, {}, Verdict.REMOVE, wave=versions)):
        raise Refused("They have no comment left to remove.")
    return decisions[0].batch


def _undo(change: Change, member: Member, sanction: Sanction) -> None:
    Sanction.objects.filter(pk=sanction.pk).update(undone_at=change.now)
    waiting = SanctionAppeal.objects.filter(sanction=sanction, answered_at=None)
    waiting.update(answered_at=change.now, is_upheld=True)
    if sanction.batch:
        with suppress(Conflict):
            undo(member, sanction.batch, anyones=True)
    # One that ran out has been lifted already, and a newer one may stand in its place.
    if not sanction.has_ended:
        change.log(Event.Kind.LIFTED, by=member.user, sanction=sanction)
