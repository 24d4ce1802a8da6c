"""The banners above each of a community's pages, which the page keeps up to date."""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from moderation.accounts.users import can_sign_in
from moderation.alerts.send import failed_alerts
from moderation.cases.queue import open_cases
from moderation.cases.stranded import nobody_can_take
from moderation.connectors.trouble import troubled
from moderation.models import Member, Notice
from moderation.scoring.health import health, oldest_unscored
from moderation.web.access import member_page

_NOTICE_LIFE = timedelta(days=3)
_BEHIND = timedelta(minutes=5)


def banners(member: Member) -> dict[str, Any]:
    community, now = member.community, timezone.now()
    shown = community.notices.filter(dismissed=False, updated_at__gt=now - _NOTICE_LIFE)
    if not member.is_admin:
        shown = shown.exclude(kind__in=Notice.FOR_ADMINS)
    return {
        "community": community,
        "member": member,
        "needs_a_password": not can_sign_in(member.user) and not member.user.is_superuser,
        "health": health(),
        "is_behind": member.is_admin and (oldest_unscored(community) or now) < now - _BEHIND,
        "troubled": troubled(community) if member.is_admin else [],
        "failed_alerts": failed_alerts(community) if member.is_admin else [],
        "stranded": member.is_admin
        and open_cases(community).filter(nobody_can_take(community)).exists(),
        "notices": shown.select_related("author", "comment__decision").order_by("-updated_at")[:3],
    }


@member_page
def poll(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "alerts/notices.html", banners(member))
