"""An admin's pages for the policy, alerts and the link to the platform."""

from django.conf import settings
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_POST

from moderation.actions.alerts import send_alert
from moderation.actions.communities import change_settings
from moderation.actions.keys import rotate_key
from moderation.actions.notices import dismiss
from moderation.errors import Refused
from moderation.models import ApiKey, Community, Member
from moderation.pages import forms
from moderation.pages.access import admin_page, done, member_page, page


@admin_page
def policy(request: HttpRequest, member: Member) -> HttpResponse:
    return _settings_page(request, member, "policy", forms.PolicyForm)


@admin_page
def alerts(request: HttpRequest, member: Member) -> HttpResponse:
    return _settings_page(request, member, "alerts", forms.AlertsForm)


@admin_page
@require_POST
def test_alert(request: HttpRequest, member: Member) -> HttpResponse:
    if failures := send_alert(member.community, "This is a test alert."):
        raise Refused(" ".join(failures))
    return done(request, member, "alerts", "Sent a test alert.")


@admin_page
def reporting(request: HttpRequest, member: Member) -> HttpResponse:
    return _settings_page(request, member, "reporting", forms.PublicFormForm)


@admin_page
def privacy(request: HttpRequest, member: Member) -> HttpResponse:
    return _settings_page(request, member, "privacy", forms.RetentionForm)


@admin_page
def platform(request: HttpRequest, member: Member) -> HttpResponse:
    form = forms.KeyForm(request.POST or None)
    secret = form.is_valid() and ApiKey.issue(community=member.community, **form.cleaned_data)
    return _keys_page(request, member, forms.KeyForm() if secret else form, secret)


@admin_page
@require_POST
def rotate(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    secret = rotate_key(get_object_or_404(member.community.keys, pk=id))
    return _keys_page(request, member, forms.KeyForm(), secret)


@admin_page
@require_POST
def revoke_key(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    member.community.keys.filter(pk=id).delete()
    return done(request, member, "platform", "The key no longer works.")


@member_page
@require_POST
def dismiss_notice(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    dismiss(member, id)
    return done(request, member, "desk")


def _keys_page(
    request: HttpRequest, member: Member, form: ModelForm, secret: object
) -> HttpResponse:
    keys = member.community.keys.exclude(expires_at__lt=timezone.now()).order_by("pk")
    about = {"form": form, "keys": keys, "secret": secret, "site_url": settings.SITE_URL}
    return page(request, member, "community/platform.html", 200, **about)


def _settings_page(
    request: HttpRequest, member: Member, name: str, form_class: type[ModelForm]
) -> HttpResponse:
    # A copy, as a form writes even invalid values into its instance.
    community = Community.objects.get(pk=member.community_id)
    form = form_class(request.POST if request.method == "POST" else None, instance=community)
    if not form.is_valid():
        template = f"community/{name}.html"
        return page(request, member, template, form=form, site_url=settings.SITE_URL)
    if form.has_changed():
        change_settings(member, **{field: form.cleaned_data[field] for field in form.changed_data})
    return done(request, member, name, "Saved.")
