"""An admin's page for alerts, and dismissing a notice."""

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from moderation.alerts.notices import dismiss
from moderation.alerts.send import send_alert
from moderation.communities.settings_page import CommunityForm, settings_page
from moderation.models import Community, Member
from moderation.record.errors import Refused
from moderation.web.access import admin_page, back, done, member_page


class AlertsForm(CommunityForm):
    alert_webhook = forms.URLField(
        label="Chat webhook",
        required=False,
        max_length=500,
        assume_scheme="https",
        help_text="An incoming webhook of Slack, Mattermost or Discord.",
    )

    class Meta:
        model = Community
        fields = ["alert_email", "alert_webhook", "overdue_hours"]

    def clean_alert_email(self) -> str:
        address: str = self.cleaned_data["alert_email"]
        if address and not settings.CAN_SEND_EMAIL:
            raise forms.ValidationError("The site's operator has not set up e-mail (EMAIL_URL).")
        return address


@admin_page
def alerts(request: HttpRequest, member: Member) -> HttpResponse:
    return settings_page(request, member, "alerts/alerts.html", AlertsForm)


@admin_page
@require_POST
def test_alert(request: HttpRequest, member: Member) -> HttpResponse:
    if failures := send_alert(member.community, "This is a test alert."):
        raise Refused(" ".join(failures))
    return done(request, member, "alerts", "Sent a test alert.")


@member_page
@require_POST
def dismiss_notice(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    dismiss(member, id)
    return back(request, "desk", member.community.slug)
