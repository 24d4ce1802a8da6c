"""An admin's pages for teams."""

from typing import Any, cast

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from moderation.alerts.forms import CHANNELS, ChannelsForm, after_saving
from moderation.cases.queue import open_cases
from moderation.models import Community, Member, Team
from moderation.teams.teams import add_team, change_team, delete_team
from moderation.web.access import admin_page, confirm, done, page
from moderation.web.forms import EditForm, accepted


class TeamForm(ChannelsForm):
    members = forms.TypedMultipleChoiceField(
        coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Team
        fields = ["name", "members", *CHANNELS]

    def __init__(self, community: Community, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        people = community.members.deciding().order_by("user__username")
        choices = list(people.values_list("pk", "user__username"))
        cast(forms.ChoiceField, self.fields["members"]).choices = choices
        if self.instance.pk:
            own = people.filter(team_memberships__team=self.instance)
            self.initial["members"] = list(own.values_list("pk", flat=True))
            del self.fields["name"]


class EditTeamForm(EditForm, TeamForm):
    pass


@admin_page
def teams(request: HttpRequest, member: Member, id: int | None = None) -> HttpResponse:
    community = member.community
    standing = community.teams.filter(retired=False)
    edited = get_object_or_404(standing, pk=id) if id else None
    form = (EditTeamForm if edited else TeamForm)(community, request.POST or None, instance=edited)

    def save(**values: Any) -> None:
        if edited:
            change_team(edited, by=member.user, **cast(EditTeamForm, form).changes)
        after_saving(request, edited or add_team(community, by=member.user, **values))

    if accepted(form, save):
        return done(request, member, "teams", "Saved the team.")
    listed = [
        (team, open_cases(community).filter(team=team).count())
        for team in standing.prefetch_related("memberships__member__user")
    ]
    return page(request, member, "teams/teams.html", form=form, teams=listed, edited=edited)


@admin_page
def delete(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    team = get_object_or_404(member.community.teams, pk=id, retired=False)
    if request.method != "POST":
        question = f"Delete the team {team.name}?"
        return confirm(request, member, question, "Its cases go to the admins.", "Delete", "teams")
    delete_team(team, by=member.user)
    return done(request, member, "teams", "Deleted the team. Its cases are with the admins.")
