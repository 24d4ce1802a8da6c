"""Abuse that is split over an author's consecutive short lines is one case."""

from collections.abc import Sequence

from ml.scores import Result
from moderation.actions.cases import open_case, weigh
from moderation.actions.change import Change
from moderation.models import Case, Comment, Status

# A harmless line joins a case only if the message leaves this much less doubt with it.
_LESS_DOUBT = 0.75


def review_together(
    change: Change, comment: Comment, earlier: Sequence[Comment], together: Result
) -> None:
    """Act on the score of `comment` read after the `earlier` lines. It only ever opens a case."""
    assert comment.score
    if comment.open_case or not all(map(_undecided, [*earlier, comment])):
        return
    threshold = change.community.review_threshold
    alone = comment.score.value >= threshold
    case = next((line.open_case for line in reversed(earlier) if line.open_case), None)
    if case is None:
        if together.score < threshold or (alone and together.score < _worse(comment.score.value)):
            return
        case = open_case(change, comment, Case.Cause.LINES)
    elif case.holder_id:
        # Its moderator is reading it, and would be interrupted by every new line.
        return
    elif not alone and together.score < max(threshold, _bar_to_join(case)):
        return
    else:
        _interrupt(change, case)

    for line in [*earlier, comment] if case.cause == Case.Cause.LINES or not alone else [comment]:
        if not line.open_case:
            line.case = case
            case.line_count += 1
            change.save(line)
    weigh(change, case, together.score, together.categories)
    weigh(change, case, comment.score.value, comment.score.categories)


def leave_shared_case(change: Change, line: Comment) -> None:
    """Take a line out of another comment's case, before it is changed by itself."""
    case = line.open_case
    if case and case.comment_id != line.pk:
        _interrupt(change, case)
        line.case = None
        case.line_count -= 1
        change.save(line, case)


def _worse(score: float) -> float:
    return 1 - (1 - score) * _LESS_DOUBT


def _bar_to_join(case: Case) -> float:
    """A split message takes in the rest of its lines; a whole one only what makes it worse."""
    return 0 if case.cause == Case.Cause.LINES else _worse(case.score)


def _interrupt(change: Change, case: Case) -> None:
    """The case's lines have changed, so a decision on the old ones must be refused."""
    lead = change.comment(case.comment_id)
    lead.version += 1
    change.save(lead)


def _undecided(comment: Comment) -> bool:
    return comment.decision_id is None and comment.status not in (Status.REMOVED, Status.DELETED)
