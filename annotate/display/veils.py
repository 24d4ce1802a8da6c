"""Hide the worst text, and that of categories which a moderator opted out of, until they ask."""

from collections.abc import Iterable

from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotate.display.wording import likely_categories
from ml.scores import LIKELY
from moderation.models import Member, Score

_WORST_SCORE = 0.9
_WORST_CATEGORIES = ("threat", "identity_hate", "severe")


def veiled(html: SafeString, scores: Iterable[Score | None], member: Member) -> SafeString:
    """Wrap a user's text, veiled if any of the scores calls for it."""
    html = format_html('<div class="said" dir="auto">{}</div>', html)
    # Checked first, as reading the scores may take a query.
    if not member.has_veils:
        return html
    if not (score := next((one for one in scores if one and _calls_for_a_veil(one, member)), None)):
        return html
    what = ", ".join(likely_categories(score)) or "a high score"
    return format_html(
        '<details class="veil"><summary>Veiled: {}</summary>{}</details>', what, html
    )


def _calls_for_a_veil(score: Score, member: Member) -> bool:
    categories = [*member.avoided_categories, *(_WORST_CATEGORIES if member.veils_worst else ())]
    return any(score.categories.get(name, 0) >= LIKELY for name in categories) or (
        member.veils_worst and score.value >= _WORST_SCORE
    )
