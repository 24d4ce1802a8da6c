"""File an appeal: a case for a different moderator, and never for the model."""

from django.utils.translation import gettext as _

from moderation.appeals.outcomes import outcome_of
from moderation.cases.complaints import follow_complaints
from moderation.cases.rank import new_case
from moderation.models import Appeal, Case, Community, Decision, Event, Report, Sanction
from moderation.record.change import changing
from moderation.record.errors import Refused


def file_appeal(community: Community, about: Decision | Report | Sanction, text: str) -> None:
    """Appeal the removal or sanction, as its author; or the report's rejection, as its reporter."""
    with changing(community) as change:
        about = type(about).objects.get(pk=about.pk)
        outcome = outcome_of(about)
        if not outcome.appeal_until:
            if outcome.appeal and outcome.appeal.text == text:
                return
            raise Refused(_("This decision can no longer be appealed."))
        appeal = Appeal(community=community, text=text, created_at=change.now)
        change.save(appeal)
        if isinstance(about, Sanction):
            appeal.sanction = about
            new_case(
                change,
                Case.Cause.APPEAL,
                kind=Case.Kind.APPEAL,
                sanction=about,
                barred_id=about.by_id,
            )
            change.log(Event.Kind.APPEALED, sanction=about)
            return
        comment = appeal.comment = change.comment(about.comment_id)
        appeal.against, appeal.report = (
            outcome.decision,
            about if isinstance(about, Report) else None,
        )
        # A comment has one open case, so that one decision settles all that waits on it.
        follow_complaints(change, comment)
        if case := comment.open_case:
            case.claimed_by = case.claimed_until = None
        comment.version += 1
        change.log(Event.Kind.APPEALED, comment)
