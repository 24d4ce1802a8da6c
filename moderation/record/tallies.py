"""The daily counts that a decision adds to."""

import math
from datetime import timedelta

from moderation.models import Case, Decision, Verdict
from moderation.record.change import Change

# Waits are tallied in bands, each this many times as long as the one before.
WAIT_BAND = 2**0.25
_OUTCOMES: dict[str, str] = {Verdict.REMOVE: "removed", Verdict.KEEP: "kept"}


def count_decision(change: Change, decision: Decision, step: int = 1) -> None:
    """Add a decision to the tallies. With a `step` of -1, take it out again."""
    if not decision.is_live:
        return
    outcome, at = _OUTCOMES[decision.verdict], decision.created_at
    change.tally(outcome if decision.by_id else "removed by policy", step, at)
    if (case := decision.case) and not case.is_teaching:
        waited = (at - case.opened_at).total_seconds()
        change.tally(f"wait {round(math.log(max(waited, 1), WAIT_BAND))}", step, at)
        if decision.on_time is not None:
            kind = "urgent" if case.urgent_since else "other"
            change.tally(f"{'met' if decision.on_time else 'missed'} {kind}", step, at)
        if case.cause in Case.FLAGGED_BY_MODEL:
            change.tally(f"flag {outcome}", step, at)
    previous = decision.previous
    if previous and previous.verdict != decision.verdict and (flag := _first_on_flag(previous)):
        # A flag counts as its text was last decided, on the day when it was first decided.
        change.tally(f"flag {_OUTCOMES[previous.verdict]}", -step, flag.created_at)
        change.tally(f"flag {outcome}", step, flag.created_at)


def is_on_time(change: Change, case: Case) -> bool | None:
    """Whether deciding the case now meets its response target. A teaching case has none."""
    community = change.community
    minutes = community.urgent_target_minutes if case.urgent_since else community.target_minutes
    waited = change.now - (case.urgent_since or case.opened_at)
    return None if case.is_teaching else waited <= timedelta(minutes=minutes)


def _first_on_flag(decision: Decision) -> Decision | None:
    """Return the decision that closed the model's flag: this one, or one that it replaced."""
    closed_a_flag = (
        one
        for one in decision.with_previous()
        if one.case and one.case.cause in Case.FLAGGED_BY_MODEL
    )
    return next(closed_a_flag, None)
