"""Agreement between the people who label."""

from collections.abc import Iterable, Sequence


def krippendorff_alpha(items: Iterable[Sequence[bool]]) -> float | None:
    """Return 1 for full agreement and 0 for chance; None if the answers cannot tell.

    Each item is the answers that it got. One with a single answer is left out.
    """
    counts = [(sum(answers), len(answers)) for answers in items if len(answers) > 1]
    yes, total = sum(yes for yes, _ in counts), sum(size for _, size in counts)
    if yes in (0, total):
        return None
    observed = sum(yes * (size - yes) / (size - 1) for yes, size in counts)
    return 1 - observed / (yes * (total - yes) / (total - 1))
