"""Add, change and delete a team."""

from collections.abc import Collection
from typing import Any

from moderation.models import Case, Community, Member, Team, TeamMembership
from moderation.policy import actions
from moderation.record.admin_log import Actor, Area, log, log_change, values_of
from moderation.record.errors import Refused
from moderation.record.locks import writing


def add_team(
    community: Community, name: str, members: Collection[int] = (), *, by: Actor = None, **more: Any
) -> Team:
    """`members` has the ids of its members."""
    with writing(community.pk):
        taken = community.teams.filter(retired=False).values_list("name", flat=True)
        if name.casefold() in map(str.casefold, taken):
            raise Refused("A team has this name already.", "name")
        team = community.teams.create(name=name, **more)
        _set_members(team, members)
        log(community, by, Area.MEMBERS, f"Added the team {name}", after=_values(team))
        return team


def change_team(
    team: Team, members: Collection[int] | None = None, *, by: Actor = None, **fields: Any
) -> None:
    with writing(team.community_id):
        stored = Team.objects.filter(pk=team.pk)
        before = _values(stored.get())
        stored.update(**fields)
        if members is not None:
            _set_members(team, members)
        action = f"Changed the team {team.name}"
        log_change(team.community, by, Area.MEMBERS, action, before, _values(stored.get()))


def delete_team(team: Team, *, by: Actor = None) -> None:
    """Delete it. Its cases go to the admins, as they may not be for everyone's eyes."""
    community = team.community
    with writing(community.pk):
        for automation in community.automations.filter(retired=False):
            if actions.parsed(automation.then).get(actions.ROUTE) == team.name:
                raise Refused(f"The automation “{automation.name}” needs this team.")
        log(community, by, Area.MEMBERS, f"Deleted the team {team.name}", _values(team))
        _set_members(team, ())
        # Closed ones too, which an undo may open again.
        theirs = community.cases.filter(team=team)
        theirs.filter(kind=Case.Kind.TEACHING).update(team=None)
        theirs.update(team=None, escalated=True, alerted=Case.Alert.NOT_YET)
        community.comments.filter(team=team).update(team=None)
        Team.objects.filter(pk=team.pk).update(retired=True, alert_webhook="")


def _set_members(team: Team, ids: Collection[int]) -> None:
    team.memberships.all().delete()
    members = team.community.members.filter(pk__in=ids)
    TeamMembership.objects.bulk_create(TeamMembership(team=team, member=one) for one in members)
    takers = team.community.members.filter(role=Member.Role.ADMIN) | members
    held = Case.objects.filter(team=team, closed_at=None, claimed_by__isnull=False)
    held.exclude(claimed_by__in=takers.values("user")).update(claimed_by=None, claimed_until=None)


def _values(team: Team) -> dict[str, Any]:
    names = ", ".join(sorted(team.memberships.values_list("member__user__username", flat=True)))
    return {"members": names} | values_of(team, "alert_email", "alert_webhook")
