"""The daily counts that a decision adds to."""

import math
from collections.abc import Iterator

from moderation.models import Case, Decision, Verdict

# Waits are tallied in bands, each this many times as long as the one before.
WAIT_BAND = 2**0.25


def counted_as(decision: Decision) -> Iterator[str]:
    """Name the tallies that a decision adds to, and that its undo takes from."""
    outcome = "removed" if decision.verdict == Verdict.REMOVE else "kept"
    yield outcome if decision.by_id else "removed by policy"
    if case := decision.case:
        waited = (decision.created_at - case.opened_at).total_seconds()
        yield f"wait {round(math.log(max(waited, 1), WAIT_BAND))}"
        if case.cause in Case.FLAGGED_BY_MODEL:
            yield f"flag {outcome}"
