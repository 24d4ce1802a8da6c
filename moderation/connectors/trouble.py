"""What is wrong with a connection, in words for an admin."""

from datetime import timedelta

from django.utils import timezone

from moderation.connectors.platform import Platform
from moderation.connectors.registry import PLATFORMS
from moderation.delivery.due import State
from moderation.delivery.feed import outbox
from moderation.models import Community, Connection

_STALLED = timedelta(minutes=5)


def trouble(connection: Connection) -> str:
    """Say what an admin should know, if anything."""
    if said := connection.error or connection.progress.get("trouble"):
        return str(said)
    if forbidden := connection.deliveries.filter(state=State.FORBIDDEN).last():
        return forbidden.error
    long_ago = timezone.now() - _STALLED
    untaken = outbox(connection.community, connection.cursor)
    if (oldest := untaken.first()) and oldest.created_at < long_ago:
        worker = PLATFORMS[connection.kind].run_by
        return f"Nothing has been delivered for a while. Is {worker} running?"
    return ""


def troubled(community: Community) -> list[tuple[Connection, Platform, str]]:
    return [
        (one, PLATFORMS[one.kind], said)
        for one in community.connections.all()
        if (said := trouble(one))
    ]
