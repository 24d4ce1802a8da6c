"""An admin's page for the community's members."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from moderation.accounts.members import add_member, change_role, remove_member
from moderation.accounts.sign_in_links import sign_in_link
from moderation.models import Member
from moderation.record.errors import Refused
from moderation.web.access import admin_page, done, page, show_secret


class MemberForm(forms.Form):
    name = forms.CharField(max_length=150)
    role = forms.ChoiceField(choices=Member.Role.choices)


@admin_page
def members(request: HttpRequest, member: Member) -> HttpResponse:
    form = MemberForm(request.POST or None)
    if form.is_valid():
        try:
            added = add_member(member.community, **form.cleaned_data, by=member.user)
        except Refused as error:
            form.add_error(error.field, str(error))
        else:
            return _with_link(request, member, added)
    everyone = member.community.members.select_related("user").order_by("user__username")
    return page(request, member, "accounts/members.html", members=everyone, form=form)


@admin_page
@require_POST
def new_link(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    return _with_link(request, member, get_object_or_404(member.community.members, pk=id))


@admin_page
@require_POST
def switch_role(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    other = get_object_or_404(member.community.members, pk=id)
    role = Member.Role.ADMIN if request.POST.get("role") == "admin" else Member.Role.MODERATOR
    change_role(other, role)
    name = "desk" if other == member else "members"
    return done(request, member, name, f"{other.user.username} is now {role}.")


@admin_page
@require_POST
def remove(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    other = get_object_or_404(member.community.members, pk=id)
    remove_member(other)
    if other.user == member.user:
        return redirect("home")
    return done(request, member, "members", f"Removed {other.user.username}.")


def _with_link(request: HttpRequest, member: Member, other: Member) -> HttpResponse:
    link = sign_in_link(other.user, by=member.user)
    show_secret(
        request, f"Send {other.user.username} this link. It works once, within three days.", link
    )
    return done(request, member, "members")
