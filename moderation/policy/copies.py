"""Take back what the policy did to copies, once the removal that they copied has fallen."""

from collections.abc import Sequence

from django.db.models import F

from moderation.cases.complaints import drop_case
from moderation.models import Case, Comment, Decision, Status, User
from moderation.record.change import Change
from moderation.record.wordings import Wordings
from moderation.review.copies import originals
from moderation.review.undo import RELATED, take_back


def release_copies(change: Change, comments: Sequence[Comment], by: User) -> None:
    """Restore the removed copies of these comments, which are up again, and drop their cases."""
    asked = Decision.objects.filter(comment__in=comments, removes_copies=True)
    removed = Decision.objects.filter(copy_of__in=asked, comment__decision=F("pk"))
    take_back(change, by, list(removed.select_related(*RELATED)))
    waiting = Comment.objects.filter(
        wave__in={comment.wave for comment in comments},
        status=Status.VISIBLE,
        case__cause=Case.Cause.COPY,
        case__closed_at=None,
        case__escalated=False,
    )
    if copies := change.load(waiting.select_related("current", "case")):
        still = originals(change.community, [one.revision for one in copies], Wordings())
        for copy in copies:
            if copy.pk not in still and (case := copy.open_case):
                drop_case(change, case)
