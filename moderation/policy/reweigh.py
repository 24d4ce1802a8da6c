"""Rank an open case by a new score."""

from ml.scores import is_at_risk
from moderation.cases.rank import weigh
from moderation.models import Case, Comment, Score
from moderation.policy.outcome import for_author
from moderation.record.change import Change

# These open a case whatever the text says.
_ROUTINE = (Case.Cause.EDIT, Case.Cause.LANGUAGE, Case.Cause.UNSCORED, Case.Cause.WATCHED)


def reweigh(
    change: Change, case: Case, comment: Comment, score: Score, *, is_caught: bool = False
) -> None:
    """Rank the case by a new score for one of the comment's texts, if it is about that text.

    It turns to another text if the policy has caught that one, or if nothing spoke against the old.
    """
    threshold = change.community.review_threshold
    if case.comment_id == comment.pk and score.revision_id != case.revision_id:
        at_risk = is_at_risk(score.categories)
        is_flagged = at_risk or score.value >= for_author(comment.authors_mark, threshold)
        if score.revision_id == comment.current_id:
            is_routine = (
                case.cause in _ROUTINE and case.score < threshold and not case.report_weight
            )
            turns = (is_flagged or is_caught or is_routine) and not comment.decision_id
        else:
            turns = is_flagged and (score.value > case.score or at_risk)
        if not turns:
            return
        case.revision_id = score.revision_id
    weigh(change, case, score.value, score.categories)
