"""Take back a decision, or all that were made with one key press."""

from uuid import UUID

from moderation.appeals.answer import reopen_appeals
from moderation.cases.rank import open_case
from moderation.models import Case, Decision, Event, Label, Member, ScoringJob, Status
from moderation.record.change import Change, changing
from moderation.record.errors import Conflict
from moderation.record.scoring_jobs import ask_for_scores
from moderation.record.tallies import counted_as
from moderation.review.conflicts import conflict_over


def undo(member: Member, batch: UUID, *, anyones: bool = False) -> list[Decision]:
    """Undo the member's own decisions. One that has been overtaken since is left as it is."""
    with changing(member.community) as change:
        made = member.community.decisions.filter(batch=batch, undone_at=None)
        made = made if anyones else made.filter(by=member.user)
        decisions = list(made.select_related("case", "comment__case", "comment__score"))
        if not decisions:
            raise Conflict("There is nothing left to undo.", cause="undone")
        standing = [d for d in decisions if d.comment.decision_id == d.pk]
        if not standing:
            raise conflict_over(decisions[0].comment, version=0)

        for decision in standing:
            _take_back(change, member, decision)
        Label.objects.filter(decision__in=standing).update(withdrawn_at=change.now)
        reopen_appeals(standing)
        _return_to_the_queue(change, standing)
        return standing


def _take_back(change: Change, member: Member, decision: Decision) -> None:
    comment = decision.comment
    comment.decision_id = decision.previous_id
    comment.version += 1
    decision.undone_at = change.now
    change.save(decision)
    change.log(
        Event.Kind.UNDONE, comment, decision.previous_status, by=member.user, decision=decision
    )
    for name in counted_as(decision):
        change.tally(name, -1, decision.created_at)


def _return_to_the_queue(change: Change, decisions: list[Decision]) -> None:
    reopened = {}
    for decision in decisions:
        if (case := decision.case) and not decision.comment.open_case:
            change.tally("closed", -1, case.closed_at)
            case.closed_at = None
            reopened[case.pk] = decision.comment.case = case
            change.save(case)

    comments = [decision.comment for decision in decisions]
    # A report that came while the decision stood opened no case, and now must.
    loose = [c for c in comments if c.case_id not in reopened and c.decision_id is None]
    reported = change.community.comments.filter(pk__in=[c.pk for c in loose], reports__isnull=False)
    reported_ids = set(reported.values_list("pk", flat=True))
    for comment in loose:
        if comment.pk in reported_ids:
            open_case(change, comment, Case.Cause.REPORT)

    # Decided before the policy had its turn, so the policy has it now.
    pending = [c.current_id or 0 for c in comments if c.status == Status.PENDING]
    ask_for_scores(change.community, pending, ScoringJob.Priority.NEW)
