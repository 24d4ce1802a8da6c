"""What surrounds every page of a community."""

import json
from typing import Any

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import Truncator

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


@register.filter
def spaced(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def logged(value: object) -> str:
    """Show one of the admin log's values. The export has long ones whole."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return "nothing" if value in (None, "", []) else Truncator(text).chars(300)


@register.simple_tag
def setting(name: str) -> object:
    return getattr(settings, name)


@register.filter
def pairs_of(given: dict[str, object] | None) -> object:
    """Return a platform's own object as pairs. A template's `.items` could be one of its keys."""
    return (given or {}).items()
