"""Set up a connection, and look after it."""

from datetime import timedelta
from typing import Any

from django.db.models import Max, QuerySet
from django.utils import timezone

from moderation.actions.change import CHUNK
from moderation.actions.locks import writing
from moderation.connectors.webhook import new_secret
from moderation.errors import Refused
from moderation.models import Community, Connection, Delivery
from moderation.wake import wake

Kind, Mode, State = Connection.Kind, Connection.Mode, Delivery.State

OVERLAP = timedelta(days=1)
MOST_WEBHOOKS = 10
_KEPT = timedelta(days=14)


def connect(community: Community, kind: str, address: str, **more: Any) -> Connection:
    """It is told of what happens from now on. All but a webhook start in trial mode."""
    is_webhook = kind == Kind.WEBHOOK
    with writing(community.pk):
        if community.connections.filter(kind=kind).count() >= (MOST_WEBHOOKS if is_webhook else 1):
            raise Refused(f"This community cannot have another {Kind(kind).label} connection.")
        _wake()
        return community.connections.create(
            kind=kind,
            address=address,
            mode=Mode.LIVE if is_webhook else Mode.TRIAL,
            cursor=community.events.aggregate(last=Max("number"))["last"] or 0,
            **({"secret": new_secret()} | more),
        )


def change_connection(connection: Connection, **fields: Any) -> None:
    """Whatever failed is tried again at once, as the change may have mended it."""
    with writing(connection.community_id):
        fresh = {"failures": 0, "resting_until": None, "polled_at": None, "error": ""}
        Connection.objects.filter(pk=connection.pk).update(**fields, **fresh)
        failed = connection.deliveries.filter(state__in=[State.WAITING, State.FORBIDDEN])
        _send_again(failed.filter(attempts__gt=0))


def set_mode(connection: Connection, mode: str) -> None:
    if mode not in (Mode.LIVE, Mode.PAUSED):
        raise Refused("A connection is made live, or paused.")
    if connection.mode == Mode.TRIAL and mode == Mode.PAUSED:
        raise Refused("A trial sends nothing, so there is nothing to pause.")
    change_connection(connection, mode=mode)


def rotate_secret(connection: Connection) -> None:
    until = timezone.now() + OVERLAP
    change_connection(
        connection, secret=new_secret(), old_secret=connection.secret, old_secret_until=until
    )


def resend(delivery: Delivery) -> None:
    """Send the latest on its subject, so that an old status never follows a newer one."""
    connection = delivery.connection
    if connection.mode == Mode.TRIAL:
        raise Refused("Nothing is sent in trial mode. Go live first.")
    with writing(connection.community_id):
        latest = connection.deliveries.filter(subject=delivery.subject).latest("pk")
        _send_again(Delivery.objects.filter(pk=latest.pk))
        Connection.objects.filter(pk=connection.pk).update(resting_until=None)


def disconnect(connection: Connection) -> None:
    with writing(connection.community_id):
        connection.delete()


def forget_old_deliveries() -> None:
    old = Delivery.objects.filter(
        state__in=[State.DELIVERED, State.TRIAL], due__lt=timezone.now() - _KEPT
    )
    while ids := list(old.values_list("pk", flat=True)[: 10 * CHUNK]):
        with writing(0, bulk=True):
            old.filter(pk__in=ids).delete()


def _send_again(deliveries: QuerySet[Delivery]) -> None:
    deliveries.update(state=State.WAITING, due=timezone.now())
    _wake()


def _wake() -> None:
    wake("moderation.tasks.deliver")
