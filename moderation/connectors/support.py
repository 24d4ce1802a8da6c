"""What connectors share in sending a message of support."""

from moderation.models import Event

SEND_SUPPORT = "Send the message of support"


def supported_author(event: Event) -> str | None:
    """Return the id of the author to write to, unless they are unknown or the Keep was undone."""
    author = event.comment.author if event.comment else None
    stands = event.decision is not None and not event.decision.undone_at
    return author.external_id if author and stands and not author.erased else None
