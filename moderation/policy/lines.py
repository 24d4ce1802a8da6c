"""Abuse that is split over an author's consecutive short lines is one case."""

from collections.abc import Sequence

from ml.scores import Result
from moderation.cases.lines import bump_version
from moderation.cases.rank import open_case, weigh
from moderation.models import Case, Comment, Status
from moderation.policy.outcome import for_author
from moderation.record.change import Change

# A harmless line joins a case only if the message leaves this much less doubt with it.
_LESS_DOUBT = 0.75


def review_together(
    change: Change, comment: Comment, earlier: Sequence[Comment], together: Result
) -> None:
    """Act on the score of `comment` read after the `earlier` lines. It only ever opens a case."""
    assert comment.score
    if comment.open_case or not all(map(_undecided, [*earlier, comment])):
        return
    threshold = for_author(comment.authors_mark, change.community.review_threshold)
    alone = comment.score.value >= threshold
    case = next((line.open_case for line in reversed(earlier) if line.open_case), None)
    if case is None:
        if together.score < threshold or (alone and together.score < _worse(comment.score.value)):
            return
        case = open_case(change, comment, Case.Cause.LINES)
    elif case.holder_id or case.kind == Case.Kind.APPEAL:
        # Its moderator would be interrupted by every new line; an appeal is about one comment.
        return
    elif not alone and together.score < max(threshold, _threshold_to_join(case)):
        return
    else:
        bump_version(change, case)

    for line in [*earlier, comment] if case.cause == Case.Cause.LINES or not alone else [comment]:
        if not line.open_case:
            line.case = case
            case.line_count += 1
            change.save(line)
    weigh(change, case, together.score, together.categories)
    weigh(change, case, comment.score.value, comment.score.categories)


def _worse(score: float) -> float:
    return 1 - (1 - score) * _LESS_DOUBT


def _threshold_to_join(case: Case) -> float:
    """Return the score from which a harmless line joins the case: any, for a split message."""
    return 0 if case.cause == Case.Cause.LINES else _worse(case.score)


def _undecided(comment: Comment) -> bool:
    return comment.decision_id is None and comment.status not in (Status.REMOVED, Status.DELETED)
