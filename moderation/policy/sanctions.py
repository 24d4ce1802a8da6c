"""Warn or mute an author as an automation says, and take it back when its strikes fall."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q

from moderation.appeals.answer import end_appeals
from moderation.models import Appeal, Automation, Comment, Event, Hit, Sanction
from moderation.policy import actions
from moderation.policy.periods import count_and_length, length
from moderation.policy.strikes import ages, strikes
from moderation.record.change import Change
from moderation.record.sanctions import has_one, impose, lift

STRIKES = "strikes_at_least"
_HOUR = timedelta(hours=1)


def sanction_for(change: Change, comment: Comment, hit: Hit) -> None:
    """Impose the automation's sanction, unless it has for the same cause, or too often of late."""
    then = actions.parsed(hit.automation.then)
    kind = Sanction.Kind.MUTE if actions.MUTE in then else Sanction.Kind.WARN
    in_the_hour = change.community.sanctions.filter(by=None, created_at__gt=change.now - _HOUR)
    if (
        not (author := comment.author)
        or author.erased
        or has_one(author, kind)
        or _is_a_repeat(change, comment, hit.automation)
        or in_the_hour.count() >= change.community.removal_cap
    ):
        return
    change.write()
    reason = f"{hit.automation.name}: your comment {hit.on}."
    period = length(then[actions.MUTE]) if actions.MUTE in then else None
    impose(change, author, kind, period, reason=reason, hit=hit)


def lift_unfounded(change: Change, restored: Sequence[Comment]) -> None:
    """Lift the sanctions that were for these comments, or that counted one as a strike."""
    standing = Sanction.objects.filter(
        author__in={comment.author_id for comment in restored}, by=None, undone_at=None
    )
    for sanction in standing.select_related("hit__automation", "hit__revision"):
        assert sanction.hit
        if rate := sanction.hit.automation.when.get(STRIKES):
            count, period = count_and_length(rate)
            times = strikes([sanction.author_id], sanction.created_at - period)[sanction.author_id]
            has_fallen = len(ages(times, sanction.created_at)) < count
        else:
            kept = (one.current_id for one in restored if one.decided_by_a_person)
            removed_it = actions.REMOVE in actions.parsed(sanction.hit.automation.then)
            has_fallen = removed_it and sanction.hit.revision_id in kept
        if has_fallen:
            end_appeals(change, Appeal.objects.filter(sanction=sanction), Appeal.Outcome.UPHELD)
            lift(change, sanction, None)


def _is_a_repeat(change: Change, comment: Comment, automation: Automation) -> bool:
    # One that was lifted as unfounded does not count, as its grounds may have come back.
    unfounded = change.community.events.filter(
        comment=None,
        kind=Event.Kind.LIFTED,
        by=None,
        sanction=OuterRef("pk"),
        sanction__undone_at__isnull=False,
    )
    earlier = Sanction.objects.filter(
        ~Exists(unfounded), author=comment.author_id, hit__automation__name=automation.name
    )
    if rate := automation.when.get(STRIKES):
        since = comment.revision.received_at - count_and_length(rate)[1]
        last = max(strikes([comment.author_id], since)[comment.author_id], default=since)
        return earlier.filter(created_at__gte=last).exists()
    lately = change.now - _HOUR
    return earlier.filter(
        Q(hit__revision__comment=comment)
        | Q(created_at__gt=lately, until=None)
        # A moderator who has just lifted one is not to be overruled by the next comment.
        | Q(undone_at__gt=lately)
    ).exists()
