"""End appeals: by a moderator's answer, by an undo, or because their subject is gone."""

from collections.abc import Sequence

from moderation.cases.complaints import follow_complaints
from moderation.cases.rank import close_case
from moderation.models import Appeal, Case, Decision, Report
from moderation.models.appeal import AppealQuerySet
from moderation.record.change import Change
from moderation.record.errors import Refused


def answer_appeals(change: Change, decisions: Sequence[Decision], message: str) -> None:
    """Answer the appeals that waited on the cases which these decisions closed."""
    answers = {d.comment_id: d for d in decisions if d.case and d.case.kind == Case.Kind.APPEAL}
    if not answers:
        return
    for appeal in Appeal.objects.waiting().filter(comment__in=answers).select_related("against"):
        appeal.answer = answers[appeal.comment_id or 0]
        answer_appeal(change, appeal, appeal.answer.verdict, message)
    Report.objects.standing().filter(comment__in=answers).exclude(email="").update(mail_due=True)


def answer_appeal(change: Change, appeal: Appeal, verdict: str, message: str) -> None:
    appeal.outcome, appeal.message, appeal.answered_at = (
        appeal.outcome_of(verdict),
        message,
        change.now,
    )
    if not appeal.is_upheld and not message.strip():
        raise Refused("To turn an appeal down, write a message that says why.", "message")
    change.save(appeal)


def end_appeals(change: Change, appeals: AppealQuerySet, outcome: Appeal.Outcome) -> None:
    """End those of the appeals that wait, with no answer, and close cases that only they held."""
    waiting = list(appeals.waiting().select_related("sanction__case"))
    appeals.waiting().update(outcome=outcome, answered_at=change.now)
    for appeal in waiting:
        if appeal.comment_id:
            follow_complaints(change, change.comment(appeal.comment_id))
        elif appeal.sanction and (case := appeal.sanction.open_case):
            close_case(change, case)


def reopen_appeals(undone: Sequence[Decision]) -> None:
    """Take back the answers that these decisions gave."""
    Appeal.objects.filter(answer__in=undone).update(
        answer=None, answered_at=None, outcome="", message=""
    )
