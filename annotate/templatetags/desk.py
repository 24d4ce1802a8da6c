"""Show comments as each moderator has asked to see them."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotate.desk.backlog import CAP
from annotate.desk.card import colleague_on
from annotate.desk.surroundings import recent_comments
from annotate.display import markup, wording
from annotate.display.attachments import is_a_picture
from annotate.display.veils import veiled
from annotate.labelling.items import open_to
from moderation.cases.queue import is_meant_for
from moderation.models import Comment, Member, Revision, Rule, Score
from moderation.record.languages import language_name

register = template.Library()
register.filter(language_name)
register.filter("category_name", lambda key: wording.CATEGORY_NAMES[key])
register.filter(colleague_on)
register.filter("may_decide", is_meant_for)
register.filter(is_a_picture)
register.filter(recent_comments)
register.filter(wording.duration)
register.filter(wording.outlook)
register.filter(wording.likely_categories)


@register.simple_tag(takes_context=True)
def said(context: Any, comment: Comment, limit: int | None = None) -> SafeString:
    """Show a comment's current text, with the words that drove its score marked."""
    member, score = context["member"], comment.score
    is_blind = getattr(context.get("case"), "is_teaching", False)
    marks = score.highlights if score and not is_blind else []
    html = _marked(comment.revision.text, limit, marks, member)
    return veiled(html, [score], member)


@register.simple_tag(takes_context=True)
def text_of(context: Any, revision: Revision, limit: int | None = None) -> SafeString:
    """Show any revision, veiled by its own score."""
    member = context["member"]
    return veiled(_marked(revision.text, limit, [], member), _scores(revision), member)


@register.simple_tag(takes_context=True)
def quoted(context: Any, text: str, limit: int | None = None) -> SafeString:
    """Show a text that is not scored, such as a note."""
    return veiled(_marked(text, limit, [], context["member"]), [], context["member"])


@register.simple_tag(takes_context=True)
def changes(context: Any, before: Revision, after: Revision) -> SafeString:
    member = context["member"]
    html = markup.compared(before.text, after.text, mask=member.masks_slurs)
    return veiled(html, _scores(before, after), member)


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
    """Turn pairs of shares into the points of an SVG line, in a box of 100 by 100."""
    return " ".join(f"{100 * x:.1f},{100 - 100 * y:.1f}" for x, y in points)


@register.filter
def pairs(seen: dict[int, int]) -> str:
    """Spell comments and their versions as SeenField reads them."""
    return " ".join(f"{id}:{version}" for id, version in seen.items())


def _marked(text: str, limit: int | None, marks: Any, member: Member) -> SafeString:
    if limit and len(text) > limit:
        text = (text[:limit].rpartition(" ")[0] or text[:limit]) + " …"
    return markup.marked(text, marks, mask=member.masks_slurs)


def _scores(*revisions: Revision) -> Iterator[Score | None]:
    return (revision.last_score for revision in revisions)


@register.filter
def spot_checks(member: Member) -> int:
    """Count the spot checks that wait for the member."""
    return open_to(member, None).count()


@register.filter
def broken_by(rules: Iterable[Rule], score: Score | None) -> dict[Rule, float]:
    """Return the rules that the scored text seems to break, each with its chance."""
    chances = (score.rules or {}) if score and score.checked else {}
    return {rule: chances[rule.key] for rule in rules if chances.get(rule.key, 0) >= rule.threshold}
