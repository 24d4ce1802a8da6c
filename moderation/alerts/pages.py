"""An admin's page for alerts, and dismissing a notice."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from moderation.alerts.forms import CHANNELS, ChannelsForm, after_saving
from moderation.alerts.notices import dismiss
from moderation.communities.settings_page import CommunityForm, settings_page
from moderation.models import Community, Member
from moderation.web.access import admin_page, back, member_page


class AlertsForm(ChannelsForm, CommunityForm):
    class Meta:
        model = Community
        fields = ["urgent_target_minutes", "target_minutes", *CHANNELS]


@admin_page
def alerts(request: HttpRequest, member: Member) -> HttpResponse:
    response = settings_page(request, member, "alerts/alerts.html", AlertsForm)
    if "Location" in response:
        after_saving(request, member.community)
    return response


@member_page
@require_POST
def dismiss_notice(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    dismiss(member, id)
    return back(request, "desk", member.community.slug)
