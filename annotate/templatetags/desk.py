"""Show comments as each moderator has asked to see them."""

from datetime import datetime
from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotate.desk.backlog import CAP
from annotate.display import markup, wording
from ml.scores import LIKELY
from ml.text.languages import language_name
from moderation.models import Comment, Member, Score

register = template.Library()
register.filter(language_name)
register.filter("category_name", lambda key: wording.CATEGORY_NAMES[key])
register.filter(wording.outlook)
register.filter(wording.likely_categories)

_WORST_SCORE = 0.9
_WORST_CATEGORIES = ("threat", "identity_hate", "severe")


@register.simple_tag(takes_context=True)
def said(context: Any, comment: Comment, limit: int | None = None) -> SafeString:
    """A comment's current text, with the words that drove its score marked."""
    score = comment.score
    return quoted(context, comment.revision.text, score, limit, score.highlights if score else [])


@register.simple_tag(takes_context=True)
def quoted(
    context: Any, text: str, score: Score | None = None, limit: int | None = None, marks: Any = ()
) -> SafeString:
    """Any text of a user's. `score` says whether to veil it."""
    member = context["member"]
    if limit and len(text) > limit:
        text = (text[:limit].rpartition(" ")[0] or text[:limit]) + " …"
    return _veiled(markup.marked(text, marks, mask=member.masks_slurs), score, member)


@register.simple_tag(takes_context=True)
def changes(context: Any, before: str, after: str, score: Score | None) -> SafeString:
    member = context["member"]
    return _veiled(markup.compared(before, after, mask=member.masks_slurs), score, member)


@register.simple_tag(takes_context=True)
def words(context: Any, some: tuple[str, ...]) -> SafeString:
    return markup.marked(" ".join(some), mask=context["member"].masks_slurs)


@register.simple_tag(takes_context=True)
def phrase(context: Any, text: str) -> SafeString:
    return words(context, (text,))


@register.filter
def bars(counts: list[tuple[str, int]]) -> list[tuple[str, int, int, int]]:
    """Add the top and the height of each count's bar, in a box that is 100 high."""
    most = max(count for _, count in counts) or 1
    return [(name, n, 100 - 100 * n // most, 100 * n // most) for name, n in counts]


@register.filter
def since(when: datetime) -> str:
    return wording.duration((timezone.now() - when).total_seconds())


@register.filter
def ago(when: datetime) -> SafeString:
    local = timezone.localtime(when)
    return format_html(
        '<time datetime="{}" title="{}">{} ago</time>',
        local.isoformat(timespec="seconds"),
        f"{local:%Y-%m-%d %H:%M %Z}",
        since(when),
    )


@register.filter
def percent(chance: float, decimals: int = 0) -> str:
    return f"{chance:.{decimals}%}"


@register.filter
def capped(count: int) -> str:
    return f"{count}+" if count == CAP else str(count)


@register.filter
def polyline(points: list[list[float]]) -> str:
    """Shares, as the points of an SVG line in a box of 100 by 100."""
    return " ".join(f"{100 * x:.1f},{100 - 100 * y:.1f}" for x, y in points)


@register.filter
def pairs(seen: dict[int, int]) -> str:
    """The spelling that SeenField reads."""
    return " ".join(f"{id}:{version}" for id, version in seen.items())


def _veiled(html: SafeString, score: Score | None, member: Member) -> SafeString:
    html = format_html('<div class="said" dir="auto">{}</div>', html)
    veiled = [*member.avoided_categories, *(_WORST_CATEGORIES if member.veils_worst else ())]
    if not score or not (
        any(score.categories[name] >= LIKELY for name in veiled)
        or (member.veils_worst and score.value >= _WORST_SCORE)
    ):
        return html
    what = ", ".join(wording.likely_categories(score)) or "a high score"
    return format_html(
        '<details class="veil"><summary>Veiled: {}</summary>{}</details>', what, html
    )
