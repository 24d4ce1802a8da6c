"""Warn or mute an author as an automation says, and take it back when its strikes fall."""

from collections.abc import Sequence
from datetime import timedelta

from moderation.appeals.answer import end_appeals
from moderation.models import Appeal, Comment, Hit, Sanction
from moderation.policy import actions
from moderation.policy.gather import ages, strikes
from moderation.policy.periods import count_and_length, length
from moderation.record.change import Change
from moderation.record.sanctions import has_one, impose, lift

STRIKES = "strikes_at_least"
_HOUR = timedelta(hours=1)


def sanction_for(change: Change, comment: Comment, hit: Hit) -> None:
    """Impose the automation's sanction, unless it has for the same cause, or too often of late."""
    if not (author := comment.author):
        return
    automation = hit.automation
    then = actions.parsed(automation.then)
    kind = Sanction.Kind.MUTE if actions.MUTE in then else Sanction.Kind.WARN
    automatic = change.community.sanctions.filter(by=None)
    earlier = automatic.filter(author=author, hit__automation__name=automation.name)
    if STRIKES in automation.when:
        last_strike = max(
            strikes([comment], count_and_length(automation.when[STRIKES])[1])[author.pk]
        )
        is_repeat = earlier.filter(created_at__gte=last_strike).exists()
    else:
        is_repeat = earlier.filter(created_at__gt=change.now - _HOUR, until=None).exists()
    # A moderator who has just lifted one is not to be overruled by the next comment.
    lifted = earlier.filter(undone_at__gt=change.now - _HOUR)
    is_repeat |= STRIKES not in automation.when and lifted.exists()
    in_the_hour = automatic.filter(created_at__gt=change.now - _HOUR).count()
    if (
        is_repeat
        or author.erased
        or has_one(author, kind)
        or in_the_hour >= change.community.removal_cap
    ):
        return
    change.write()
    reason = f"{automation.name}: your comment {hit.on}."
    period = length(then[actions.MUTE]) if actions.MUTE in then else None
    impose(change, author, kind, period, reason=reason, hit=hit)


def lift_unfounded(change: Change, comments: Sequence[Comment]) -> None:
    """Lift the sanctions on these comments' authors that counted a strike which has fallen."""
    standing = Sanction.objects.filter(
        author__in={comment.author_id for comment in comments},
        hit__automation__when__has_key=STRIKES,
        undone_at=None,
    )
    for sanction in standing.select_related("hit__automation", "hit__revision__comment__current"):
        assert sanction.hit
        count, period = count_and_length(sanction.hit.automation.when[STRIKES])
        times = strikes([sanction.hit.revision.comment], period)[sanction.author_id]
        if sum(age <= period for age in ages(times, sanction.created_at)) < count:
            end_appeals(change, Appeal.objects.filter(sanction=sanction), Appeal.Outcome.UPHELD)
            lift(change, sanction, None)
