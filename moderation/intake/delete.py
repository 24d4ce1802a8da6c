"""The platform deletes a comment."""

from moderation.models import (
    Community,
    Event,
    Status,
)
from moderation.record.change import changing


def delete_comment(community: Community, comment_id: int) -> None:
    """Mark the comment deleted. Its text and case stay, so that deleting escapes no report."""
    with changing(community) as change:
        comment = change.comment(comment_id)
        if comment.status != Status.DELETED:
            comment.version += 1
            change.log(Event.Kind.DELETED, comment, Status.DELETED)
