"""Notice when many people report one comment, or one author, in a short time."""

from datetime import timedelta

from moderation.alerts.notices import raise_notice
from moderation.models import Comment, Notice, Report
from moderation.record.change import Change

BURST = 5
BURST_WINDOW = timedelta(hours=1)
_COMMENTS_IN_A_BURST_ON_AN_AUTHOR = 3


def notice_bursts(change: Change, comment: Comment) -> None:
    recent = Report.objects.standing().filter(created_at__gt=change.now - BURST_WINDOW)
    if (count := recent.filter(comment=comment).values("reporter").distinct().count()) >= BURST:
        raise_notice(change, Notice.Kind.BURST, add=1, start=count - 1, comment_id=comment.pk)
    if comment.author_id:
        on = set(recent.filter(against=comment.author_id).values_list("comment", "reporter"))
        if len(on) >= BURST and len(dict(on)) >= _COMMENTS_IN_A_BURST_ON_AN_AUTHOR:
            raise_notice(
                change, Notice.Kind.BURST, add=1, start=len(on) - 1, author_id=comment.author_id
            )
