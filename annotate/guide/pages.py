"""The guide above the desk. It keeps itself up to date, so that a review never pays for it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from annotate.guide.checklist import checklist
from annotate.guide.tour import tour
from moderation.communities.settings import change_settings
from moderation.models import Community, Member
from moderation.web.access import admin_page, done, page


def guide_for(member: Member) -> dict[str, Any]:
    community = member.community
    if not (community.guide and member.is_admin):
        return {}
    if community.guide == Community.Guide.TOUR:
        return {"tour": tour(member)}
    return {} if (steps := checklist(community)).is_done else {"steps": steps}


@admin_page
def poll(request: HttpRequest, member: Member) -> HttpResponse:
    return page(request, member, "guide/guide.html", **guide_for(member))


@admin_page
@require_POST
def hide(request: HttpRequest, member: Member) -> HttpResponse:
    change_settings(member.community, member.user, guide="")
    return done(request, member, "desk")
