"""What came of a comment or a report, as its author or reporter is told."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from moderation.models import (
    Appeal,
    Case,
    Community,
    Decision,
    Report,
    Sanction,
    SanctionAppeal,
    Verdict,
)
from moderation.models.appeal import APPEAL_WINDOW
from moderation.web.private_links import private_link


@dataclass(frozen=True)
class Outcome:
    decision: Decision | None
    appeal: Appeal | SanctionAppeal | None
    # None if it cannot be appealed, or no longer.
    appeal_until: datetime | None


def statement_links(comment_ids: Iterable[int]) -> dict[int, str]:
    """Return the link for each of the comments whose last decision was a removal."""
    if not (ids := list(comment_ids)):
        return {}
    standing = Decision.objects.filter(comment__in=ids, undone_at=None).order_by("pk")
    last = {row[0]: row[1:] for row in standing.values_list("comment", "verdict", "pk")}
    return {
        comment_id: private_link("statement", id)
        for comment_id, (verdict, id) in last.items()
        if verdict == Verdict.REMOVE
    }


def for_the_author(removal: Decision) -> Outcome:
    """One text can be appealed once."""
    appeal = _appeals_on(removal).filter(report=None).last()
    last = _standing(removal.comment_id).last()
    stands = last is not None and last.verdict == Verdict.REMOVE
    return Outcome(last, appeal, _until(removal) if stands and not appeal else None)


def for_the_reporter(report: Report) -> Outcome:
    """A report is answered by a person's decision on the text reported, or on a later one."""
    by_people = _standing(report.comment_id).exclude(by=None)
    later = by_people.filter(created_at__gte=report.created_at).last()
    decision = later or by_people.filter(revision=report.revision_id).last()
    appeal = Appeal.objects.filter(report=report).first()
    if appeal or not decision or decision.verdict == Verdict.REMOVE:
        return Outcome(decision, appeal, None)
    # Once a second moderator has kept it, more reporters cannot have it opened again and again.
    is_final = _appeals_on(decision).exclude(answer=None).exists()
    return Outcome(decision, None, None if is_final else _until(decision))


def for_the_sanctioned(sanction: Sanction) -> Outcome:
    appeal = SanctionAppeal.objects.filter(sanction=sanction).first()
    until = sanction.created_at + APPEAL_WINDOW
    is_open = until > timezone.now() and not (
        appeal or sanction.undone_at or sanction.author.erased
    )
    return Outcome(None, appeal, until if is_open else None)


def waiting_sanction_appeals(community: Community) -> QuerySet[SanctionAppeal]:
    return SanctionAppeal.objects.filter(answered_at=None, sanction__community=community)


def waiting_appeals(case: Case | None) -> list[Appeal]:
    if not case or case.kind != Case.Kind.APPEAL:
        return []
    appeals = Appeal.objects.filter(comment=case.comment_id, answer=None).order_by("pk")
    return list(appeals.select_related("against__by", "against__rule"))


def found_automatically(removal: Decision) -> bool:
    causes = (*Case.FLAGGED_BY_MODEL, Case.Cause.WATCH_LIST)
    cases = Case.objects.filter(comment=removal.comment_id, opened_at__lte=removal.created_at)
    by_policy = Decision.objects.filter(
        revision=removal.revision_id, comment=removal.comment_id, by=None
    )
    in_a_wave = removal.with_wave and not Sanction.objects.filter(batch=removal.batch).exists()
    return in_a_wave or by_policy.exists() or cases.filter(cause__in=causes).exists()


def _standing(comment_id: int) -> QuerySet[Decision]:
    return Decision.objects.filter(comment=comment_id, undone_at=None).order_by("pk")


def _appeals_on(decision: Decision) -> QuerySet[Appeal]:
    same_text = {"comment": decision.comment_id, "against__revision": decision.revision_id}
    return Appeal.objects.filter(**same_text).order_by("pk")


def _until(decision: Decision) -> datetime | None:
    until = decision.created_at + APPEAL_WINDOW
    return until if until > timezone.now() and not decision.comment.erased else None
