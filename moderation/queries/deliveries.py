"""What waits for a connection, and how the connection is doing."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from moderation.models import Community, Connection, Delivery
from moderation.queries.feed import EVENT_PARTS

State = Delivery.State

_STALLED = timedelta(minutes=5)


def due_deliveries(connection: Connection) -> QuerySet[Delivery]:
    waiting = connection.deliveries.filter(state=State.WAITING)
    earlier = waiting.filter(subject=OuterRef("subject"), pk__lt=OuterRef("pk"))
    due = waiting.filter(~Exists(earlier), due__lte=timezone.now()).order_by("pk")
    return due.select_related(*(f"event__{part}" for part in EVENT_PARTS))


def trouble(connection: Connection) -> str:
    """Say what an admin should know, if anything."""
    if said := connection.error or connection.progress.get("trouble"):
        return str(said)
    if forbidden := connection.deliveries.filter(state=State.FORBIDDEN).last():
        return forbidden.error
    long_ago = timezone.now() - _STALLED
    untaken = connection.community.events.filter(number__gt=connection.cursor, outbox__isnull=False)
    if (oldest := untaken.order_by("number").first()) and oldest.created_at < long_ago:
        worker = "the Discord bot" if connection.kind == "discord" else "the delivery worker"
        return f"Nothing has been delivered for a while. Is {worker} running?"
    return ""


def troubled(community: Community) -> list[tuple[Connection, str]]:
    return [(one, said) for one in community.connections.all() if (said := trouble(one))]
