"""The cases that wait, and which of them a moderator may be given."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from moderation.models import Case, Community, Member, Skip, Tally
from moderation.models.case import has_category


def open_cases(community: Community) -> QuerySet[Case]:
    """Return the backlog, of which teaching cases are no part."""
    return Case.objects.filter(community=community, closed_at=None, chance=None)


def overdue_cases(community: Community, *, urgent: bool) -> QuerySet[Case]:
    """Return the urgent cases, or the others, that have waited past their response target."""
    minutes = community.urgent_target_minutes if urgent else community.target_minutes
    before = timezone.now() - timedelta(minutes=minutes)
    late = Q(urgent_since__lt=before) if urgent else Q(urgent_since=None, opened_at__lt=before)
    return open_cases(community).filter(late)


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


def meant_for(member: Member) -> Q:
    """Match the cases that the member's role and teams let them decide."""
    if not member.decides:
        return Q(pk__in=[])
    return Q() if member.is_admin else Q(escalated=False) & shown_to(member)


def shown_to(member: Member) -> Q:
    """Match the cases that are in the member's list: for a moderator, no other team's."""
    if member.role != Member.Role.MODERATOR:
        return Q()
    return Q(team=None) | Q(team__in=member.team_memberships.values("team"))


def is_meant_for(member: Member, case: Case | None) -> bool:
    """As `meant_for`, for one case. A comment that has none is for anyone who decides."""
    if not (member.decides and case and case.is_routed) or member.is_admin:
        return member.decides
    return case.team_id in member.team_ids


def barred_from(member: Member) -> Q:
    """Match the appeals against the member's own decisions that someone else can be given."""
    others = Member.objects.deciding().filter(community=member.community_id).exclude(pk=member.pk)
    return Q(
        Q(Exists(others), escalated=False, team=None)
        | Exists(others.filter(role=Member.Role.ADMIN))
        | Exists(others.filter(team_memberships__team=OuterRef("team"))),
        barred=member.user_id,
    )


def why_not_theirs(member: Member, case: Case | None) -> str:
    """Say why the member may not decide the case, if they may not."""
    if not (member.decides and case):
        return "" if member.decides else "Your role is read-only."
    if not is_meant_for(member, case):
        return f"This case is with the {f'team {case.team.name}' if case.team else 'admins'}."
    same = Case.objects.filter(pk=case.pk)
    if case.barred_id == member.user_id and same.filter(barred_from(member)).exists():
        return "This appeal is against your decision, so a colleague answers it."
    return ""


def with_its_wave(member: Member, case: Case) -> QuerySet[Case]:
    """Return the case and those of its wave, less any that a colleague holds."""
    copies = Q(wave=case.wave, escalated=case.escalated, team=case.team_id) if case.wave else Q()
    cases = Case.objects.filter(Q(pk=case.pk) | copies, closed_at=None)
    return cases.filter(unclaimed() | Q(claimed_by=member.user_id))


def free_for(member: Member) -> QuerySet[Case]:
    return within_reach(member, open_cases(member.community))


def within_reach(member: Member, cases: QuerySet[Case]) -> QuerySet[Case]:
    return _wanted(member, cases).exclude(barred_from(member))


def first_within_reach(member: Member, cases: QuerySet[Case]) -> Case | None:
    """Return the worst of them. The test for appeals is slow to build, and seldom needed."""
    first = worst(_wanted(member, cases))
    is_own = first is not None and first.barred_id == member.user_id
    return worst(within_reach(member, cases)) if is_own else first


def worst(cases: QuerySet[Case]) -> Case | None:
    fields = ("wave", "escalated", "team", "kind", "urgent_since", "barred", "report_weight")
    return cases.order_by("queue_rank", "id").only(*fields).first()


def _wanted(member: Member, cases: QuerySet[Case]) -> QuerySet[Case]:
    cases = cases.filter(unclaimed(), ~skipped_by(member), meant_for(member))
    for category in member.avoided_categories:
        cases = cases.exclude(has_category(category))
    return cases
