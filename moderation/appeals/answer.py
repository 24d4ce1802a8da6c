"""A decision on an appeal's case answers the appeal, and its undo takes the answer back."""

from collections.abc import Sequence

from moderation.models import Appeal, Case, Decision, Label, Report
from moderation.record.change import Change
from moderation.record.errors import Conflict, Refused


def answer_appeals(change: Change, decisions: Sequence[Decision], message: str) -> None:
    answers = {d.comment_id: d for d in decisions if d.case and d.case.kind == Case.Kind.APPEAL}
    if not answers:
        return
    if any(d.case and d.case.barred_id == d.by_id for d in answers.values()):
        raise Conflict(
            "This appeal is against your decision, so a colleague answers it.", cause="own"
        )
    waiting = Appeal.objects.filter(comment__in=answers, answer=None)
    for appeal in waiting.select_related("against"):
        appeal.answer, appeal.message = answers[appeal.comment_id], message
        if appeal.is_upheld:
            appeal.against.labels.filter(withdrawn_at=None).update(withdrawn_at=change.now)
        elif not message.strip():
            raise Refused("To turn an appeal down, write a message that says why.", "message")
        change.save(appeal)
    Report.objects.filter(comment__in=answers).exclude(email="").update(mail_due=True)


def reopen_appeals(undone: Sequence[Decision]) -> None:
    appeals = Appeal.objects.filter(answer__in=undone)
    for against, answered_at in appeals.values_list("against", "answer__created_at"):
        Label.objects.filter(decision=against, withdrawn_at=answered_at).update(withdrawn_at=None)
    appeals.update(answer=None, message="")
