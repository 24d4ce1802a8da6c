"""What is wrong with a connection, in words for an admin."""

from datetime import timedelta

from django.utils import timezone

from moderation.connectors.platform import Platform
from moderation.connectors.registry import PLATFORMS
from moderation.delivery.feed import outbox
from moderation.models import Community, Connection, Delivery

_STALLED = timedelta(minutes=5)


def trouble(connection: Connection) -> str:
    """Say what an admin should know, if anything."""
    if connection.error:
        return connection.error
    left = connection.deliveries.filter(state__in=Delivery.OPEN).order_by("pk")
    if stuck := left.exclude(error="").first():
        return f"“{stuck.task}” has not been done. {stuck.error}"
    if connection.mode == Connection.Mode.PAUSED:
        return "It is paused, and decisions are waiting to be delivered." if left.exists() else ""
    if said := connection.progress.get("trouble"):
        return str(said)
    long_ago = timezone.now() - _STALLED
    untaken = outbox(connection.community, connection.cursor).first()
    if untaken and untaken.created_at < long_ago:
        worker = PLATFORMS[connection.kind].run_by
        return f"Nothing has been delivered for a while. Is {worker} running?"
    if left.filter(due__lt=long_ago).exists():
        return "Deliveries are over five minutes behind."
    return ""


def troubled(community: Community) -> list[tuple[Connection, Platform, str]]:
    return [
        (one, PLATFORMS[one.kind], said)
        for one in community.connections.all()
        if (said := trouble(one))
    ]
