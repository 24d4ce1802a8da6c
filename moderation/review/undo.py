"""Take back a decision, or all that were made with one key press."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from moderation.appeals.answer import end_appeals, reopen_appeals
from moderation.cases.complaints import follow_complaints
from moderation.cases.rank import close_case, reopen_case
from moderation.models import (
    Appeal,
    Case,
    Comment,
    Decision,
    Event,
    Label,
    Member,
    Report,
    ScoringJob,
    Status,
    User,
    Wording,
)
from moderation.record.change import Change, changing
from moderation.record.errors import Conflict
from moderation.record.scoring_jobs import ask_for_scores
from moderation.record.tallies import count_decision
from moderation.review.conflicts import conflict_over
from moderation.review.signals import judged

# How long the desk goes on offering to undo a member's last decision.
_OFFERED_FOR = timedelta(minutes=15)
RELATED = ("case", "previous", "comment__case", "comment__score")


def undo(member: Member, batch: UUID, *, anyones: bool = False) -> list[Decision]:
    """Undo the member's own decisions. One that has been overtaken since is left as it is."""
    with changing(member.community) as change:
        made = member.community.decisions.standing().filter(batch=batch).order_by("pk")
        made = made if anyones else made.filter(by=member.user)
        decisions = list(made.select_related(*RELATED))
        if not decisions:
            raise Conflict("There is nothing left to undo.", cause="undone")
        undone = [d for d in decisions if d.comment.decision_id == d.pk]
        if not undone:
            raise conflict_over(decisions[0].comment, version=0)
        judged.send(
            Decision, change=change, comments=take_back(change, member.user, undone), by=member.user
        )
        return undone


def last_to_undo(member: Member) -> Decision | None:
    """Return the member's last decision, if it is recent, stands and is no part of a sanction."""
    last = member.community.decisions.filter(by=member.user_id, lead=None).order_by("pk").last()
    is_recent = last and last.created_at > timezone.now() - _OFFERED_FOR
    return last if last and is_recent and not (last.undone_at or last.with_wave) else None


def take_back(change: Change, by: User, decisions: Sequence[Decision]) -> list[Comment]:
    """Undo decisions that stand, and return their comments. Load RELATED with them."""
    if not decisions:
        return []
    comments = change.load(decision.comment for decision in decisions)
    for decision, comment in zip(decisions, comments, strict=True):
        decision.comment = comment
        _take_back(change, by, decision)
    Label.objects.filter(decision__in=decisions).update(withdrawn_at=change.now)
    Wording.objects.filter(decision__in=decisions).delete()
    reopen_appeals(decisions)
    end_appeals(change, Appeal.objects.filter(against__in=decisions), Appeal.Outcome.UPHELD)
    _return_to_the_queue(change, comments)
    return comments


def _take_back(change: Change, by: User, decision: Decision) -> None:
    comment = decision.comment
    comment.decision = decision.previous
    comment.version += 1
    decision.undone_at = change.now
    change.save(decision)
    change.log(Event.Kind.UNDONE, comment, decision.previous_status, by=by, decision=decision)
    count_decision(change, decision, -1)
    if (later := comment.open_case) and later.cause == Case.Cause.APPEAL:
        close_case(change, later)
    if decision.case and not comment.open_case:
        case = change.case(decision.case)
        comment.case = None if case.is_teaching else case
        reopen_case(change, case)


def _return_to_the_queue(change: Change, comments: list[Comment]) -> None:
    change.write()
    ids = [comment.pk for comment in comments]
    reported = Report.objects.filter(comment__in=ids).values_list("comment", flat=True)
    appealed = Appeal.objects.filter(comment__in=ids).values_list("comment", flat=True)
    for id in {*reported, *appealed}:
        follow_complaints(change, change.comment(id))
    # The policy has not had its turn with these, or their case is not coming back.
    unreviewed = [
        comment.current_id or 0
        for comment in comments
        if comment.status == Status.PENDING or (comment.case_id and not comment.open_case)
    ]
    ask_for_scores(change.community, unreviewed, ScoringJob.Priority.NEW)
