"""Find the short lines that an author wrote just before a comment."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from moderation.models import Comment, Community, Revision, Status

_SHORT = 40
_MOST_LINES = 4
_LONGEST_PAUSE = timedelta(seconds=60)
# In a busy chat another person's line may come between two of the author's.
_MOST_BETWEEN = 1
_LOOK_BACK = 1000


def earlier_lines(community: Community, revisions: Sequence[Revision]) -> dict[int, list[Comment]]:
    """Return the lines, oldest first, for each revision that has any."""
    short = [
        r for r in revisions if len(r.text) <= _SHORT and r.comment.thread and r.comment.author_id
    ]
    if not short:
        return {}
    comments = [revision.comment for revision in short]
    nearby = Comment.objects.filter(
        community=community,
        is_live=True,
        thread__in={comment.thread for comment in comments},
        created_at__gte=min(c.created_at for c in comments) - _LONGEST_PAUSE * _MOST_LINES,
        created_at__lte=max(c.created_at for c in comments),
        pk__lte=max(comment.pk for comment in comments),
    )
    threads = defaultdict(list)
    for comment in nearby.select_related("current").order_by("-created_at", "-pk")[:_LOOK_BACK]:
        threads[comment.thread].append(comment)
    runs = {r.pk: _run_before(r.comment, threads[r.comment.thread]) for r in short}
    return {revision_id: run for revision_id, run in runs.items() if run}


def _run_before(last: Comment, newest_first: list[Comment]) -> list[Comment]:
    if last not in newest_first:
        return []
    run, between = [last], 0
    for comment in newest_first[newest_first.index(last) + 1 :]:
        if comment.author_id != last.author_id:
            between += 1
            if between > _MOST_BETWEEN:
                break
        elif (
            len(run) > _MOST_LINES
            or len(comment.revision.text) > _SHORT
            or run[-1].created_at - comment.created_at > _LONGEST_PAUSE
            or comment.decision_id
            or comment.status == Status.DELETED
        ):
            break
        else:
            run.append(comment)
            between = 0
    return run[:0:-1]
