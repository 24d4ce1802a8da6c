"""What surrounds every page of a community."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from moderation.operations.banners import banners

register = template.Library()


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
    return banners(context["member"]) | {"csrf_token": context["csrf_token"]}
