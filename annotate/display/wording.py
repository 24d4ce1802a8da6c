"""Scores, decisions and times in plain words."""

from collections.abc import Sequence

from ml.scores import LIKELY
from moderation.models import Decision, Score, Verdict

CATEGORY_NAMES = {
    "self_harm": "a risk of self-harm",
    "threat": "a threat",
    "personal_data": "personal data",
    "identity_hate": "hate against a group",
    "severe": "severe abuse",
    "sexual": "a sexual remark",
    "spam": "spam",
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
    names = [name for key, name in CATEGORY_NAMES.items() if score.categories.get(key, 0) >= LIKELY]
    return [name for name in names if name != CATEGORY_NAMES["toxic"]] or names


def duration(seconds: float) -> str:
    for unit, length in _UNITS:
        if seconds >= (1 if unit == "min" else 2) * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(seconds, 0):.0f} s"


def comments(count: int) -> str:
    return f"{count:,} comment{'' if count == 1 else 's'}"


def summary(decisions: Sequence[Decision], left: int = 0) -> str:
    """Say what was decided. `left` comments should have gone along, but had changed."""
    first = decisions[0]
    verb = "Removed" if first.verdict == Verdict.REMOVE else "Kept"
    one = "the name and bio" if first.comment.is_account else "the comment"
    what = one if len(decisions) == 1 else comments(len(decisions))
    said = [f"{verb} {what}" + (f" under rule {first.rule.number}." if first.rule else ".")]
    if any(decision.removes_copies for decision in decisions):
        said.append("Exact copies will be removed from now on.")
    if left:
        said.append(f"Left {comments(left)} that had changed.")
    if untold := sum(not decision.is_live for decision in decisions):
        said.append(f"The platform is not told of {comments(untold)}: pasted, uploaded or history.")
    return " ".join(said)
