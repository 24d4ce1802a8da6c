"""Put a case in one moderator's hands, and take it out again."""

from datetime import timedelta

from django.db import models
from django.db.models import Q, QuerySet, Value, When
from django.utils import timezone

from moderation.cases.queue import (
    first_within_reach,
    held_by,
    open_cases,
    why_not_theirs,
    with_its_wave,
    worst,
)
from moderation.cases.teaching import teaching_case_for, waiting_teaching_cases
from moderation.models import Case, Member, Skip
from moderation.record.locks import writing

CLAIM = timedelta(minutes=3)
_SKIP = timedelta(hours=1)


def claim_next(member: Member, within: Q | None = None, *, with_wave: bool = False) -> int | None:
    """Return the id of the case in the member's hands, claiming the worst free one if need be.

    The whole queue, unlike one `within` a filter, has teaching cases mixed in.
    """
    with writing(member.community_id):
        case = worst(held_by(member))
        if case and (within or case.is_teaching):
            wanted = (
                open_cases(member.community).filter(within)
                if within
                else waiting_teaching_cases(member.community_id)
            )
            if not (case := worst(wanted & held_by(member))):
                release(member)
        if not case:
            case = first_within_reach(member, open_cases(member.community).filter(within or Q()))
            case = case if within else teaching_case_for(member, case) or case
        if not case:
            return None
        _take(member, with_its_wave(member, case) if with_wave else Case.objects.filter(pk=case.pk))
        return case.pk


def claim(member: Member, case: Case) -> None:
    """Claim one particular case and its wave, unless it is in other hands or meant for them."""
    with writing(member.community_id):
        cases = with_its_wave(member, case)
        if not why_not_theirs(member, case) and cases.filter(pk=case.pk).exists():
            release(member)
            _take(member, cases)


def renew(member: Member) -> None:
    with writing(member.community_id):
        _claimed_by(member).update(claimed_until=timezone.now() + CLAIM)


def release(member: Member) -> None:
    _claimed_by(member).update(claimed_by=None, claimed_until=None)


def skip(member: Member, case: Case) -> None:
    """Leave the case and its wave to the member's colleagues for a while."""
    with writing(member.community_id):
        set_aside(
            member,
            [
                case.pk,
                *with_its_wave(member, case).exclude(pk=case.pk).values_list("pk", flat=True),
            ],
        )


def bring_back_skipped(member: Member) -> None:
    with writing(member.community_id):
        Skip.objects.filter(user=member.user, case__community=member.community).delete()


def _claimed_by(member: Member) -> QuerySet[Case]:
    return member.community.cases.filter(closed_at=None, claimed_by=member.user)


def _take(member: Member, cases: QuerySet[Case]) -> None:
    now = timezone.now()
    held = When(claimed_by=member.user, claimed_until__gt=now, then="claimed_at")
    since = models.Case(held, default=Value(now))
    cases.update(claimed_by=member.user, claimed_at=since, claimed_until=now + CLAIM)


def set_aside(member: Member, case_ids: list[int]) -> None:
    """Keep the cases from the member for a while, and free those that they hold."""
    Skip.objects.bulk_create(
        (Skip(case_id=id, user=member.user, until=timezone.now() + _SKIP) for id in case_ids),
        update_conflicts=True,
        update_fields=["until"],
        unique_fields=["case", "user"],
    )
    held_by(member).filter(pk__in=case_ids).update(claimed_by=None, claimed_until=None)
