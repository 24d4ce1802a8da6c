"""The cases that wait, and which of them a moderator may be given."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from moderation.models import Case, Community, Member, Skip, Tally
from moderation.models.case import has_category


def open_cases(community: Community) -> QuerySet[Case]:
    return Case.objects.filter(community=community, closed_at=None)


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


def free_for(member: Member) -> QuerySet[Case]:
    cases = open_cases(member.community).filter(unclaimed(), ~skipped_by(member))
    cases = cases.exclude(barred=member.user_id)
    if not member.is_admin:
        cases = cases.filter(escalated=False)
    for category in member.avoided_categories:
        cases = cases.exclude(has_category(category))
    return cases
