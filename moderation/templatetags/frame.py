"""What surrounds every page of a community."""

from datetime import timedelta
from typing import Any

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from moderation.appeals.outcomes import waiting_sanction_appeals
from moderation.connectors.trouble import troubled
from moderation.models import Notice
from moderation.scoring.health import health, oldest_unscored

register = template.Library()

_NOTICE_LIFE = timedelta(days=3)
_BEHIND = timedelta(minutes=5)


@register.simple_tag(takes_context=True)
def tab(context: Any, name: str, title: str, also: str = "") -> SafeString:
    """Link to one of the community's pages. `also` names the other pages that belong to it."""
    here = context["request"].resolver_match.url_name in [name, *also.split()]
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>',
        reverse(name, args=[context["community"].slug]),
        "page" if here else "false",
        title,
    )


@register.inclusion_tag("alerts/notices.html", takes_context=True)
def notices(context: Any) -> dict[str, Any]:
    member, now = context["member"], timezone.now()
    shown = member.community.notices.filter(dismissed=False, updated_at__gt=now - _NOTICE_LIFE)
    if not member.is_admin:
        shown = shown.exclude(kind=Notice.Kind.REMOVAL_CAP)
    return {
        "community": member.community,
        "csrf_token": context["csrf_token"],
        "health": health(),
        "is_behind": member.is_admin and (oldest_unscored(member.community) or now) < now - _BEHIND,
        "troubled": troubled(member.community) if member.is_admin else [],
        "appealed": waiting_sanction_appeals(member.community).exists(),
        "notices": shown.select_related("author", "comment__decision").order_by("-updated_at")[:3],
    }
