"""The list of communities, where the operator makes new ones."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from moderation.accounts.members import add_member
from moderation.communities.create import create_community
from moderation.models import Community, Member
from moderation.web.access import signed_in


class NewCommunityForm(forms.ModelForm):
    class Meta:
        model = Community
        fields = ["name", "slug", "base"]


@login_required
def home(request: HttpRequest) -> HttpResponse:
    slugs = signed_in(request).memberships.values_list("community__slug", flat=True)[:2]
    return redirect("desk", slugs[0]) if len(slugs) == 1 else redirect("communities")


@login_required
def communities(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method == "POST" and not user.is_superuser:
        raise PermissionDenied
    form = NewCommunityForm(request.POST or None)
    if form.is_valid():
        return redirect("desk", create_community(**form.cleaned_data, admin=user).slug)
    context = {
        "form": form,
        "memberships": user.memberships.select_related("community").order_by("community__name"),
        "others": Community.objects.exclude(members__user=user) if user.is_superuser else [],
    }
    return render(request, "communities/communities.html", context)


@login_required
@require_POST
def join(request: HttpRequest, slug: str) -> HttpResponse:
    """Make the operator an admin. Even they see a community only as a listed member."""
    user = signed_in(request)
    if not user.is_superuser:
        raise PermissionDenied
    community = get_object_or_404(Community, slug=slug)
    add_member(community, user.username, Member.Role.ADMIN, existing=True, by=user)
    return redirect("desk", slug)
