"""Scores, decisions and times in plain words."""

from collections.abc import Sequence

from ml.scores import LIKELY
from moderation.models import Decision, Score, Verdict

CATEGORY_NAMES = {
    "threat": "a threat",
    "identity_hate": "hate against a group",
    "severe": "severe abuse",
    "insult": "an insult",
    "obscene": "swearing",
    "toxic": "rudeness",
}
_OUTLOOKS = (
    (0.9, "Very likely to be removed"),
    (0.65, "Likely to be removed"),
    (0.3, "Could go either way"),
    (0.1, "Probably fine"),
    (0.0, "Looks fine"),
)
_UNITS = (("d", 86400), ("h", 3600), ("min", 60))


def outlook(score: float) -> str:
    return next(words for floor, words in _OUTLOOKS if score >= floor)


def likely_categories(score: Score) -> list[str]:
    """Name the categories, gravest first. "Rudeness" is said only when nothing else is."""
    names = [name for key, name in CATEGORY_NAMES.items() if score.categories[key] >= LIKELY]
    return [name for name in names if name != CATEGORY_NAMES["toxic"]] or names


def duration(seconds: float) -> str:
    for unit, length in _UNITS:
        if seconds >= (1 if unit == "min" else 2) * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(seconds, 0):.0f} s"


def summary(decisions: Sequence[Decision]) -> str:
    first = decisions[0]
    verb = "Removed" if first.verdict == Verdict.REMOVE else "Kept"
    what = "the comment" if len(decisions) == 1 else f"{len(decisions):,} comments"
    return f"{verb} {what}" + (f" under rule {first.rule.number}." if first.rule else ".")
