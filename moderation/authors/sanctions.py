"""Warn, mute or ban an author, or remove all that they wrote; and take that back."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from moderation.appeals.answer import answer_appeal, end_appeals
from moderation.cases.queue import meant_for
from moderation.cases.rank import close_case
from moderation.models import (
    Appeal,
    Author,
    Case,
    Comment,
    Event,
    Member,
    Sanction,
    Status,
    Verdict,
)
from moderation.record.change import Change, changing
from moderation.record.errors import Conflict, Refused
from moderation.record.sanctions import has_one, impose, lift
from moderation.review.conflicts import check_may_decide, conflict_over
from moderation.review.decide import remove_unread
from moderation.review.undo import undo

Kind = Sanction.Kind

MOST_REMOVED = 5000


def sanction(
    member: Member,
    author: Author,
    kind: str,
    reason: str,
    days: int | None = None,
    clears: bool = False,
) -> Sanction:
    """Sanction the author. With `clears`, also remove those of their comments that wait."""
    if kind == Kind.MUTE and not days:
        raise Refused("Say for how many days.", "days")
    if kind in Sanction.LASTING and (most := member.longest_sanction) and (days or most + 1) > most:
        raise Refused(f"Only an admin can ban for good. Give {most} days at most.", "days")
    with changing(member.community) as change:
        author.refresh_from_db()
        if author.erased:
            raise Conflict("This person was erased.", cause="erased")
        if has_one(author, kind):
            raise Conflict(
                f"They have a {kind} already. Undo it to set another.", cause="sanctioned"
            )
        comments = removable(member, author, waiting=kind != Kind.REMOVE_ALL)
        batch = _remove(change, member, comments) if clears or kind == Kind.REMOVE_ALL else None
        if kind == Kind.REMOVE_ALL and not batch:
            raise Refused("They have no comment left to remove.")
        length = timedelta(days=days) if days else None
        return impose(change, author, kind, length, reason=reason, by=member.user, batch=batch)


def removable(member: Member, author: Author, *, waiting: bool) -> QuerySet[Comment]:
    """Return the author's comments that the platform still has: all, or those with a case.

    One whose case is with another team, or with the admins, is left to them.
    """
    waits = Case.objects.filter(comment__author=author, closed_at=None)
    comments = author.comments.filter(is_live=True, is_account=False).exclude(
        Q(status__in=[Status.REMOVED, Status.DELETED])
        | Q(case__in=waits.exclude(pk__in=waits.filter(meant_for(member))))
    )
    return comments.filter(case__isnull=False, case__closed_at=None) if waiting else comments


def undo_sanction(member: Member, sanction: Sanction) -> None:
    with changing(member.community) as change:
        sanction.refresh_from_db()
        if sanction.undone_at:
            raise Conflict("That was undone already.", cause="undone")
        end_appeals(change, Appeal.objects.filter(sanction=sanction), Appeal.Outcome.UPHELD)
        _lift(change, member, sanction)


def end_sanctions() -> None:
    """Tell platforms that have no clock for it that a mute or a ban is over."""
    over = Sanction.objects.filter(until__lte=timezone.now(), has_ended=False, undone_at=None)
    for ended in over.select_related("community"):
        with changing(ended.community) as change:
            if over.filter(pk=ended.pk).update(has_ended=True):
                change.log(Event.Kind.LIFTED, sanction=ended)


def decide_appeal(
    member: Member, sanction: Sanction, version: int, verdict: Verdict, message: str
) -> Appeal:
    """Answer the appeal against the sanction. Keep lifts it, and Remove lets it stand."""
    with changing(member.community) as change:
        sanction = Sanction.objects.get(pk=sanction.pk)
        if not (case := sanction.open_case):
            raise conflict_over(sanction, version)
        check_may_decide(member, sanction, version)
        answer_appeal(change, sanction.appeal, verdict, message)
        close_case(change, case)
        if sanction.appeal.is_upheld:
            _lift(change, member, sanction)
        return sanction.appeal


def _remove(change: Change, member: Member, comments: QuerySet[Comment]) -> UUID | None:
    """Remove the newest of the comments, and return the batch if there were any."""
    newest = change.load(comments.select_related("case", "decision").order_by("-pk")[:MOST_REMOVED])
    return remove_unread(change, member, newest)[0].batch if newest else None


def _lift(change: Change, member: Member, sanction: Sanction) -> None:
    lift(change, sanction, member.user)
    if sanction.batch:
        with suppress(Conflict):
            undo(member, sanction.batch, anyones=True)
