"""The cases that nobody can take: their team is empty, or all who could have opted out."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from operator import and_, or_

from django.db.models import Q

from moderation.models import Community, Member
from moderation.models.case import has_category

_NONE = Q(pk__in=[])


def nobody_can_take(community: Community) -> Q:
    """Return a condition on cases. Where every kind of case has a taker, it costs no query."""
    members = community.members.deciding()
    rows = list(members.values_list("role", "team_memberships__team", "avoided_categories"))
    teams = defaultdict(list)
    for _, team, avoided in rows:
        teams[team].append(avoided)
    admins = [avoided for role, _, avoided in rows if role == Member.Role.ADMIN]
    return reduce(
        or_,
        (
            Q(team=team) & _avoided_by_all(teams[team])
            for team in community.teams.filter(retired=False).values_list("pk", flat=True)
        ),
        Q(escalated=True) & _avoided_by_all(admins)
        | Q(team=None) & _avoided_by_all(avoided for *_, avoided in rows),
    )


def _avoided_by_all(each: Iterable[list[str]]) -> Q:
    distinct = set(map(frozenset, each))
    return reduce(and_, (reduce(or_, map(has_category, one), _NONE) for one in distinct), Q())
