"""What holds now for a removal, a report or a sanction, as its author or reporter is told."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from django.db.models import Q, Subquery
from django.utils import timezone

from moderation.models import Appeal, Comment, Decision, Report, Revision, Sanction, Status, Verdict
from moderation.models.appeal import APPEAL_WINDOW, AppealQuerySet
from moderation.models.report import ReportQuerySet
from moderation.web.private_links import private_link


@dataclass(frozen=True)
class Outcome:
    # The decision that holds; None if there is none, and for a sanction.
    decision: Decision | None
    # Their appeal against it, or the one that it answered.
    appeal: Appeal | None
    # None if it cannot be appealed, or no longer.
    appeal_until: datetime | None


def outcome_of(about: Decision | Report | Sanction) -> Outcome:
    if isinstance(about, Sanction):
        return _for_the_sanctioned(about)
    return _for_the_reporter(about) if isinstance(about, Report) else _for_the_author(about.comment)


def statement_links(comment_ids: Iterable[int]) -> dict[int, str]:
    """Return the link to the statement of each of the comments that has been removed."""
    removals = Decision.objects.standing().filter(
        comment__in=list(comment_ids), verdict=Verdict.REMOVE, is_live=True
    )
    last = dict(removals.order_by("pk").values_list("comment", "pk"))
    return {comment_id: private_link("statement", id) for comment_id, id in last.items()}


def with_confirmed(decision: Decision) -> list[Decision]:
    """Return the decision, and the earlier ones with the same verdict that it only confirmed."""
    return list(takewhile(lambda one: one.verdict == decision.verdict, decision.with_previous()))


def _for_the_author(comment: Comment) -> Outcome:
    """Return what holds now for the comment, whichever of its removals was linked to."""
    decisions = comment.decisions.standing().filter(is_live=True).order_by("pk")
    if comment.status == Status.REMOVED:
        decisions = decisions.filter(verdict=Verdict.REMOVE)
    decision = comment.decision or decisions.last()
    is_removed = decision is not None and decision.verdict == Verdict.REMOVE
    return _outcome(decision, comment.appeals.filter(report=None), can_appeal=is_removed)


def _for_the_reporter(report: Report) -> Outcome:
    appeals = Appeal.objects.filter(report__in=report.with_corrections())
    if not (decision := last_word(Report.objects.filter(pk=report.pk))):
        return Outcome(None, None, None)
    # Once a second moderator has kept it, more reporters cannot have it opened again and again.
    looked_again = report.comment.appeals.filter(answer__revision=decision.revision_id).exists()
    can_appeal = decision.verdict == Verdict.KEEP and not (looked_again or report.withdrawn_at)
    return _outcome(decision, appeals, can_appeal=can_appeal)


def last_word(reports: ReportQuerySet) -> Decision | None:
    """Return the last decision by a person on the text on which these reports were answered."""
    first = Decision.objects.standing().answering().values("pk")[:1]
    answers = Decision.objects.filter(pk__in=list(reports.values_list(Subquery(first), flat=True)))
    if not (answer := answers.order_by("pk").last()):
        return None
    same_text = answer.comment.decisions.standing().filter(revision=answer.revision_id)
    return same_text.exclude(by=None).latest("pk")


def _for_the_sanctioned(sanction: Sanction) -> Outcome:
    appeal = Appeal.objects.filter(sanction=sanction).first()
    can_appeal = not (appeal or sanction.undone_at or sanction.author.erased)
    return Outcome(None, appeal, _deadline(sanction.created_at) if can_appeal else None)


def _outcome(decision: Decision | None, appeals: AppealQuerySet, *, can_appeal: bool) -> Outcome:
    """Find the appeal and the deadline. A decision shares both with those that it confirmed."""
    if not decision:
        return Outcome(None, None, None)
    same = with_confirmed(decision)
    appealed = appeals.filter(Q(against__in=same) | Q(answered_at=None)).order_by("pk").last()
    can_appeal = can_appeal and not appealed and decision.judged.state in Revision.KEPT
    appeal = appealed or appeals.filter(answer__in=same).order_by("pk").last()
    return Outcome(decision, appeal, _deadline(decision.created_at) if can_appeal else None)


def _deadline(decided_at: datetime) -> datetime | None:
    until = decided_at + APPEAL_WINDOW
    return until if until > timezone.now() else None
