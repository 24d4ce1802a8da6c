"""What every form that leaves its page carries."""

from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from moderation.web import once

register = template.Library()


@register.simple_tag(takes_context=True)
def form_tokens(context: Any) -> SafeString:
    """Return the CSRF token, and the one by which the form acts once."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="{}" value="{}">',
        context["csrf_token"],
        once.FIELD,
        once.new_token(),
    )
