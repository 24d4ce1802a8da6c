"""Open, close and rank a case."""

import math
from datetime import timedelta
from typing import Any

from ml.scores import LIKELY
from moderation.models import Case, Comment
from moderation.record.change import Change

# The queue is in order of `queue_rank`. A case of full severity starts this far ahead of a harmless
# one, so that a mild case which has waited long enough is served before any new one...
_HEAD_START = timedelta(hours=24)
# ...except an urgent one, which goes before any backlog.
_URGENT_HEAD_START = timedelta(days=3650)
_SEVERITY_OF_ONE_REPORT = 0.25


def open_case(
    change: Change, comment: Comment, cause: Case.Cause, revision_id: int | None = None
) -> Case:
    """Return the comment's open case. If it has none, open one about this or its current text."""
    if case := comment.open_case:
        return case
    revision_id = revision_id or comment.current_id
    about = {"comment_id": comment.pk, "revision_id": revision_id, "wave": comment.wave}
    is_for_admins = comment.sealed_key is not None and not comment.team_id
    case = comment.case = new_case(
        change, cause, team_id=comment.team_id, escalated=is_for_admins, **about
    )
    if comment.score:
        weigh(change, case, comment.score.value, comment.score.categories)
    change.save(comment)
    return case


def new_case(change: Change, cause: Case.Cause, **about: Any) -> Case:
    case = Case(community_id=change.community.pk, cause=cause, opened_at=change.now, **about)
    rank(change, case)
    change.tally("opened")
    return case


def route(change: Change, case: Case, team_id: int | None) -> None:
    """Take the case out of whoever's hands, and give it to the team; or, with none, the admins."""
    case.team_id, case.escalated = team_id, team_id is None
    case.claimed_by, case.claimed_until, case.alerted = None, None, Case.Alert.NOT_YET
    change.save(case)


def close_case(change: Change, case: Case) -> None:
    case.closed_at, case.claimed_by, case.claimed_until = change.now, None, None
    change.save(case)
    if not case.is_teaching:
        change.tally("closed")


def reopen_case(change: Change, case: Case) -> None:
    if not case.is_teaching:
        change.tally("closed", -1, case.closed_at)
    case.closed_at = None
    change.save(case)


def weigh(change: Change, case: Case, score: float, categories: dict[str, float]) -> None:
    """Rank the case by a new score. A case of several lines is as bad as the worst seen."""
    likely = {name for name, chance in categories.items() if chance >= LIKELY}
    if case.line_count > 1:
        score, likely = max(score, case.score), likely.union(case.categories.split())
    case.score, case.categories = score, " ".join(sorted(likely))
    rank(change, case, urgent=case.is_urgent_in_itself)


def rank(change: Change, case: Case, *, urgent: bool = False) -> None:
    if urgent and not case.urgent_since:
        case.urgent_since, case.alerted = change.now, Case.Alert.NOT_YET
    # Each doubling of the reports adds the same amount, so a brigade cannot buy the front.
    reports = min(_SEVERITY_OF_ONE_REPORT * math.log2(1 + case.report_weight), 1)
    case.queue_rank = case.opened_at - _HEAD_START * (case.score + reports)
    if case.urgent_since:
        case.queue_rank -= _URGENT_HEAD_START
    change.save(case)
