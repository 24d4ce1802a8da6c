"""Set up a connection, and look after it."""

from typing import Any
from urllib.parse import urlsplit

from django.db.models import Max, QuerySet
from django.utils import timezone

from moderation.connectors.registry import PLATFORMS
from moderation.intake.authors import pseudonym
from moderation.models import Community, Connection, Delivery, User
from moderation.record.admin_log import Actor, Area, log, log_change, values_of
from moderation.record.errors import Refused
from moderation.record.locks import writing
from moderation.record.wake import wake

Mode, State = Connection.Mode, Delivery.State


def connect(
    community: Community, kind: str, address: str, *, by: Actor = None, **more: Any
) -> Connection:
    """Add a connection, which is told of what happens from now on."""
    platform = PLATFORMS[kind]
    with writing(community.pk):
        if community.connections.filter(kind=kind).count() >= platform.most:
            raise Refused(f"This community cannot have another {platform.name} connection.")
        _wake()
        made = community.connections.create(
            kind=kind,
            address=address,
            mode=Mode.TRIAL if platform.starts_in_trial else Mode.LIVE,
            cursor=community.events.aggregate(last=Max("number"))["last"] or 0,
            **({"secret": platform.new_secret()} | more),
        )
        log(community, by, Area.CONNECTIONS, f"Connected {_name(made)}", after=_values(made))
        return made


def change_connection(connection: Connection, *, by: Actor = None, **fields: Any) -> None:
    """Save the fields, and retry whatever failed, as the change may have mended it."""
    with writing(connection.community_id):
        fresh = {"failures": 0, "backoff_until": None, "polled_at": None, "error": ""}
        stored = Connection.objects.filter(pk=connection.pk)
        before = _values(stored.get())
        stored.update(**fields, **fresh)
        if fields.get("address", connection.address) != connection.address:
            stored.update(progress={})
        action, after = f"Changed {_name(connection)}", _values(stored.get())
        log_change(connection.community, by, Area.CONNECTIONS, action, before, after)
        failed = connection.deliveries.filter(state__in=Delivery.OPEN)
        _send_again(failed.filter(attempts__gt=0))


def set_mode(connection: Connection, mode: str, *, by: Actor = None) -> None:
    if mode not in (Mode.LIVE, Mode.PAUSED):
        raise Refused("A connection is made live, or paused.")
    if connection.mode == Mode.TRIAL and mode == Mode.PAUSED:
        raise Refused("A trial sends nothing, so there is nothing to pause.")
    change_connection(connection, by=by, mode=mode)


def resend(delivery: Delivery) -> None:
    """Send the latest on its subject, so that an old status never follows a newer one."""
    connection = delivery.connection
    if connection.mode == Mode.TRIAL:
        raise Refused("Nothing is sent in trial mode. Go live first.")
    with writing(connection.community_id):
        latest = connection.deliveries.filter(subject=delivery.subject).latest("pk")
        _send_again(Delivery.objects.filter(pk=latest.pk))
        Connection.objects.filter(pk=connection.pk).update(backoff_until=None)


def give_up(delivery: Delivery, by: User) -> None:
    """Stop trying a delivery that fails, so that its warning ends and later ones can go."""
    connection = delivery.connection
    with writing(connection.community_id):
        failing = Delivery.objects.filter(pk=delivery.pk, state__in=Delivery.OPEN)
        if not failing.update(state=State.SKIPPED, error="An admin gave it up."):
            raise Refused("That has been delivered, or given up, already.")
        action = f"Gave up “{delivery.task}” on {_name(connection)}"
        log(connection.community, by, Area.CONNECTIONS, action)


def disconnect(connection: Connection, *, by: Actor = None) -> None:
    with writing(connection.community_id):
        action = f"Disconnected {_name(connection)}"
        log(connection.community, by, Area.CONNECTIONS, action, _values(connection))
        connection.delete()


def _name(connection: Connection) -> str:
    return f"{PLATFORMS[connection.kind].name} (no. {connection.pk})"


def _values(connection: Connection) -> dict[str, object]:
    """Return what the admin log keeps. The end of an address may be a secret."""
    url = urlsplit(connection.address)
    rest = f"/… ({pseudonym(connection.community, connection.address)[:8]})"
    host = f"{url.scheme}://{url.netloc}{rest if url.path.strip('/') or url.query else ''}"
    address = host if url.netloc else connection.address
    return (
        values_of(connection, "mode", "username", "secret")
        | dict(connection.options)
        | {"address": address}
    )


def _send_again(deliveries: QuerySet[Delivery]) -> None:
    deliveries.update(state=State.WAITING, due=timezone.now())
    _wake()


def _wake() -> None:
    wake("moderation.tasks.deliver")
