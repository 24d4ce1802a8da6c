"""The cases that wait, and which of them a moderator may be given."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from moderation.models import Case, Community, Member, Skip, Tally
from moderation.models.case import has_category


def open_cases(community: Community) -> QuerySet[Case]:
    """Return the backlog, of which teaching cases are no part."""
    return Case.objects.filter(community=community, closed_at=None, chance=None)


def waiting_count(community: Community) -> int:
    day, name = Tally.WAITING
    counts = Tally.objects.filter(community=community, day=day, name=name).values_list("count")
    return sum(count for (count,) in counts)


def unclaimed() -> Q:
    return Q(claimed_until=None) | Q(claimed_until__lte=timezone.now())


def held_by(member: Member) -> QuerySet[Case]:
    return Case.objects.filter(
        community_id=member.community_id,
        closed_at=None,
        claimed_by_id=member.user_id,
        claimed_until__gt=timezone.now(),
    )


def skipped_by(member: Member) -> Exists:
    skips = Skip.objects.filter(case=OuterRef("pk"), user=member.user_id, until__gt=timezone.now())
    return Exists(skips)


def barred_from(member: Member) -> Q:
    """Match the appeals against the member's own decisions that someone else can be given."""
    others = Member.objects.filter(community=member.community_id).exclude(pk=member.pk)
    admins = others.filter(role=Member.Role.ADMIN)
    return Q(Q(Exists(others), escalated=False) | Exists(admins), barred=member.user_id)


def is_barred(member: Member, case: Case) -> bool:
    same = Case.objects.filter(pk=case.pk)
    return case.barred_id == member.user_id and same.filter(barred_from(member)).exists()


def with_its_wave(member: Member, case: Case) -> QuerySet[Case]:
    """Return the case and those of its wave, less any that a colleague holds."""
    copies = Q(wave=case.wave, escalated=case.escalated) if case.wave else Q()
    cases = Case.objects.filter(Q(pk=case.pk) | copies, closed_at=None)
    return cases.filter(unclaimed() | Q(claimed_by=member.user_id))


def free_for(member: Member) -> QuerySet[Case]:
    return within_reach(member, open_cases(member.community))


def within_reach(member: Member, cases: QuerySet[Case]) -> QuerySet[Case]:
    cases = cases.filter(unclaimed(), ~skipped_by(member)).exclude(barred_from(member))
    if not member.is_admin:
        cases = cases.filter(escalated=False)
    for category in member.avoided_categories:
        cases = cases.exclude(has_category(category))
    return cases
