from typing import Any

from django import template

from annotate.guide.pages import guide_for

register = template.Library()


@register.inclusion_tag("guide/guide.html", takes_context=True)
def guide(context: Any) -> dict[str, Any]:
    return {"community": context["community"], **guide_for(context["member"])}
