"""File an appeal: a case for a different moderator, and never for the model."""

from django.utils.translation import gettext as _

from moderation.appeals.outcomes import for_the_author, for_the_reporter, for_the_sanctioned
from moderation.cases.lines import leave_shared_case
from moderation.cases.rank import open_case, rank
from moderation.models import (
    Appeal,
    Case,
    Community,
    Decision,
    Event,
    Report,
    Sanction,
    SanctionAppeal,
)
from moderation.record.change import changing
from moderation.record.errors import Refused


def file_appeal(community: Community, about: Decision | Report, text: str) -> None:
    """`about` is the removal that its author appeals, or a report that was rejected."""
    with changing(community) as change:
        report = about if isinstance(about, Report) else None
        outcome = for_the_reporter(about) if isinstance(about, Report) else for_the_author(about)
        if outcome.appeal:
            return
        if not outcome.appeal_until or not (against := outcome.decision):
            raise Refused(_("This decision can no longer be appealed."))

        comment = change.comment(about.comment_id)
        leave_shared_case(change, comment)
        # A comment has one open case, so that one decision settles all that waits on it.
        case = open_case(change, comment, Case.Cause.APPEAL)
        case.kind, case.wave = Case.Kind.APPEAL, None
        if against.by_id and community.members.exclude(user=against.by_id).exists():
            case.barred_id = against.by_id
        case.claimed_by = case.claimed_until = None
        comment.version += 1
        rank(change, case)
        details = {"against": against, "report": report, "text": text, "created_at": change.now}
        change.save(Appeal(community=community, comment=comment, **details))
        change.log(Event.Kind.APPEALED, comment)


def appeal_sanction(sanction: Sanction, text: str) -> None:
    with changing(sanction.community) as change:
        sanction.refresh_from_db()
        outcome = for_the_sanctioned(sanction)
        if outcome.appeal_until:
            SanctionAppeal.objects.create(sanction=sanction, text=text, created_at=change.now)
        elif not outcome.appeal:
            raise Refused(_("This decision can no longer be appealed."))
