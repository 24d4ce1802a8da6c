"""An admin's page for API keys."""

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_POST

from moderation.api.keys import make_key, revoke_key, rotate_key
from moderation.models import ApiKey, Member
from moderation.web.access import admin_page, confirm, done, page, show_secret


class KeyForm(forms.ModelForm):
    class Meta:
        model = ApiKey
        fields = ["name", "scoring_only", "suggests"]


@admin_page
def platform(request: HttpRequest, member: Member) -> HttpResponse:
    form = KeyForm(request.POST or None)
    if form.is_valid():
        show_secret(
            request, "Your new key.", make_key(member.community, member.user, **form.cleaned_data)
        )
        return done(request, member, "platform")
    keys = member.community.keys.exclude(expires_at__lt=timezone.now()).order_by("pk")
    return page(request, member, "api/keys.html", form=form, keys=keys, site_url=settings.SITE_URL)


@admin_page
@require_POST
def rotate(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    show_secret(
        request,
        "Your new key.",
        rotate_key(get_object_or_404(member.community.keys, pk=id), member.user),
    )
    return done(request, member, "platform")


@admin_page
def revoke(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    key = get_object_or_404(member.community.keys, pk=id)
    if request.method != "POST":
        loss = "Whatever uses it is shut out at once. To replace it without an outage, rotate it."
        return confirm(request, member, f"Revoke the key “{key.name}”?", loss, "Revoke", "platform")
    revoke_key(key, member.user)
    return done(request, member, "platform", "The key no longer works.")
