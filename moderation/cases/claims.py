"""Put a case in one moderator's hands, and take it out again."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from moderation.cases.queue import free_for, held_by, open_cases, unclaimed
from moderation.models import Case, Member, Skip
from moderation.record.locks import writing

CLAIM = timedelta(minutes=3)
_SKIP = timedelta(hours=1)


def claim_next(member: Member, within: Q | None = None, *, with_wave: bool = False) -> int | None:
    """Return the id of the case in the member's hands, claiming the worst free one if need be."""
    with writing(member.community_id):
        held = _first(held_by(member))
        if held and within and not (held := _first(held_by(member).filter(within))):
            release(member)
        found = held or _first(free_for(member).filter(within or Q()))
        if not found:
            return None
        _take(member, *found, with_wave)
        return found[0]


def claim(member: Member, case: Case) -> None:
    """Claim one particular case and its wave, unless a colleague holds it."""
    with writing(member.community_id):
        free = open_cases(member.community).filter(unclaimed() | Q(claimed_by=member.user))
        if free.filter(pk=case.pk).exclude(barred=member.user_id):
            release(member)
            _take(member, case.pk, case.wave, with_wave=True)


def renew(member: Member) -> None:
    with writing(member.community_id):
        mine = open_cases(member.community).filter(claimed_by=member.user)
        mine.update(claimed_until=timezone.now() + CLAIM)


def release(member: Member) -> None:
    mine = open_cases(member.community).filter(claimed_by=member.user)
    mine.update(claimed_by=None, claimed_until=None)


def skip(member: Member) -> None:
    """Leave what the member holds to their colleagues for a while."""
    with writing(member.community_id):
        set_aside(member, list(open_cases(member.community).filter(claimed_by=member.user)))


def bring_back_skipped(member: Member) -> None:
    with writing(member.community_id):
        Skip.objects.filter(user=member.user, case__community=member.community).delete()


def _first(cases: QuerySet[Case]) -> tuple[int, int | None] | None:
    return cases.order_by("queue_rank", "id").values_list("id", "wave").first()


def _take(member: Member, case_id: int, wave: int | None, with_wave: bool) -> None:
    claim = {"claimed_by": member.user, "claimed_until": timezone.now() + CLAIM}
    Case.objects.filter(pk=case_id).update(**claim)
    if with_wave and wave:
        Case.objects.filter(unclaimed(), wave=wave, closed_at=None, escalated=False).update(**claim)


def set_aside(member: Member, cases: list[Case]) -> None:
    Skip.objects.bulk_create(
        (Skip(case=case, user=member.user, until=timezone.now() + _SKIP) for case in cases),
        update_conflicts=True,
        update_fields=["until"],
        unique_fields=["case", "user"],
    )
    release(member)
