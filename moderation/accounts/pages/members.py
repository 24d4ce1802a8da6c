"""An admin's page for the community's members."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from moderation.accounts.members import add_member, change_role, remove_member
from moderation.accounts.sign_in_links import revoke_sign_in_link, sign_in_link, waiting_links
from moderation.models import Member
from moderation.record.errors import Refused
from moderation.web.access import admin_page, confirm, done, page, show_secret
from moderation.web.forms import cleaned


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Member.Role.choices)


class MemberForm(RoleForm):
    field_order = ["name"]

    name = forms.CharField(max_length=150)
    existing = forms.BooleanField(
        label="They have an account on this site already, under this name", required=False
    )


@admin_page
def members(request: HttpRequest, member: Member) -> HttpResponse:
    form = MemberForm(request.POST or None)
    if form.is_valid():
        try:
            added = add_member(member.community, **form.cleaned_data, by=member.user)
        except Refused as error:
            form.add_error(error.field, str(error))
        else:
            if not form.cleaned_data["existing"]:
                return _with_link(request, member, added)
            said = f"Added {added.user.username}, who signs in as before."
            return done(request, member, "members", said)
    everyone = member.community.members.select_related("user").order_by("user__username")
    links = {one.user_id: one for one in waiting_links().filter(user__memberships__in=everyone)}
    return page(
        request,
        member,
        "accounts/members.html",
        members=[(one, links.get(one.user_id)) for one in everyone],
        roles=Member.Role.choices,
        form=form,
    )


@admin_page
@require_POST
def new_link(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    return _with_link(request, member, _own(member, id))


@admin_page
@require_POST
def revoke_link(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    revoke_sign_in_link(_own(member, id).user, by=member.user)
    return done(request, member, "members", "The link no longer works.")


@admin_page
@require_POST
def switch_role(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    other, role = _own(member, id), cleaned(RoleForm(request.POST))["role"]
    change_role(other, role, was=request.POST.get("was"), by=member.user)
    name = "desk" if other == member else "members"
    return done(request, member, name, f"{other.user.username} is now {role}.")


@admin_page
def remove(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    other = _own(member, id)
    name = other.user.username
    if request.method != "POST":
        loss = (
            "Their decisions keep their name. If this is their only community, their account is "
            "closed, with its password and tokens."
        )
        return confirm(request, member, f"Remove {name}?", loss, "Remove member", "members")
    remove_member(other, by=member.user)
    if other.user == member.user:
        return redirect("home")
    return done(request, member, "members", f"Removed {name}.")


def _own(member: Member, id: int) -> Member:
    return get_object_or_404(member.community.members, pk=id)


def _with_link(request: HttpRequest, member: Member, other: Member) -> HttpResponse:
    link = sign_in_link(other.user, by=member.user)
    show_secret(
        request, f"Send {other.user.username} this link. It works once, within three days.", link
    )
    return done(request, member, "members")
