"""The deliveries that are due for a connection."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from moderation.delivery.feed import EVENT_PARTS
from moderation.models import Connection, Delivery

State = Delivery.State


def due_deliveries(connection: Connection) -> QuerySet[Delivery]:
    waiting = connection.deliveries.filter(state=State.WAITING)
    earlier = waiting.filter(subject=OuterRef("subject"), pk__lt=OuterRef("pk"))
    due = waiting.filter(~Exists(earlier), due__lte=timezone.now()).order_by("pk")
    return due.select_related(*(f"event__{part}" for part in EVENT_PARTS))
