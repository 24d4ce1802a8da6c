"""Take a connection's events from the outbox, and deliver those that are due."""

import random
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db.models import F, Q
from django.utils import timezone

from moderation.delivery.connector import (
    Connector,
    Failure,
    Forbidden,
    Gone,
    Skipped,
    SlowDown,
    Unreachable,
)
from moderation.delivery.due import due_deliveries
from moderation.delivery.feed import outbox
from moderation.models import Connection, Delivery
from moderation.record.change import CHUNK
from moderation.record.locks import writing

Mode, State = Connection.Mode, Delivery.State

_LEASE = timedelta(seconds=45)
# No delivery begins this far into a round, so that the round ends inside its lease.
_ROUND = timedelta(seconds=10)
# Seconds after each failure in a row. The last is repeated for as long as it takes.
_RETRY_DELAYS = (5, 15, 60, 300, 1800, 3600)
_BACKOFF = _RETRY_DELAYS[:4]


def work_on(connection_id: int, make: Callable[[Connection], Connector]) -> None:
    """Do all that is due, unless another process is at it."""
    connections = Connection.objects.filter(pk=connection_id)
    while connections.filter(ready_to_work()).update(leased_until=timezone.now() + _LEASE):
        try:
            connection = connections.select_related("community").first()
            if not connection or not _work_one_round(make(connection)):
                return
        finally:
            connections.update(leased_until=None)


def ready_to_work() -> Q:
    return Q(leased_until=None) | Q(leased_until__lt=timezone.now())


def _work_one_round(connector: Connector) -> bool:
    """Return whether there may be more to do."""
    connection = connector.connection
    took = _take_from_the_outbox(connector)
    if connection.mode == Mode.PAUSED:
        return took
    try:
        # Reading goes on while deliveries wait for a rate limit.
        is_resting = connection.backoff_until and connection.backoff_until > timezone.now()
        if is_resting and connection.failures:
            return took
        sent = not is_resting and _send(connector)
        if _is_time_to_poll(connector):
            _update(connection, polled_at=timezone.now())
            with suppress(SlowDown):
                connector.poll()
                _recovered(connection)
    except Gone as failure:
        _update(connection, mode=Mode.PAUSED, error=str(failure))
    except Failure as failure:
        asked = timedelta(seconds=failure.retry_after if isinstance(failure, Unreachable) else 0)
        until = max(_after(_BACKOFF, connection.failures), timezone.now() + asked)
        _update(connection, failures=F("failures") + 1, backoff_until=until, error=str(failure))
    else:
        return took or sent
    return took


def _take_from_the_outbox(connector: Connector) -> bool:
    connection = connector.connection
    if not (events := list(outbox(connection.community, connection.cursor)[:CHUNK])):
        return False
    deliveries = [
        Delivery(
            connection=connection,
            event=event,
            subject=event.subject,
            task=task,
            state=State.TRIAL if connection.mode == Mode.TRIAL else State.WAITING,
            due=event.created_at + (connector.grace if event.by_id else timedelta(0)),
        )
        for event in events
        if (task := connector.task_for(event))
    ]
    with writing(connection.community_id, bulk=True):
        mine = Connection.objects.filter(pk=connection.pk, cursor=connection.cursor)
        if mine.update(cursor=events[-1].number):
            Delivery.objects.bulk_create(deliveries)
    return True


def _send(connector: Connector) -> bool:
    """Send one batch, with one delivery for each subject. Return whether there was any."""
    connection, end = connector.connection, timezone.now() + _ROUND
    batch, delivered = list(due_deliveries(connection)[:CHUNK]), []
    try:
        for delivery in batch:
            if timezone.now() > end:
                break
            if _attempt(connector, delivery):
                delivered.append(delivery.pk)
    except SlowDown as limit:
        _update(connection, backoff_until=timezone.now() + timedelta(seconds=limit.seconds))
    finally:
        if delivered:
            with writing(connection.community_id, bulk=True):
                done = Delivery.objects.filter(pk__in=delivered)
                done.update(state=State.DELIVERED, attempts=F("attempts") + 1, error="")
                # Where it is polled, only a poll shows that all is well.
                if not connector.poll_every:
                    _recovered(connection)
    return bool(batch)


def _attempt(connector: Connector, delivery: Delivery) -> bool:
    """Return True if it was delivered whole. Any other outcome is stored here."""
    outcome: dict[str, Any] = {"attempts": delivery.attempts + 1}
    stored = Delivery.objects.filter(pk=delivery.pk)
    try:
        if not (left_out := connector.carry_out(delivery.event)):
            return True
        stored.update(state=State.DELIVERED, error=left_out, **outcome)
    except Skipped as why:
        stored.update(state=State.SKIPPED, error=str(why), **outcome)
    except Failure as failure:
        stored.update(
            state=State.FORBIDDEN if isinstance(failure, Forbidden) else State.WAITING,
            due=_after(_RETRY_DELAYS, delivery.attempts),
            error=str(failure),
            **outcome,
        )
        if isinstance(failure, Gone | Unreachable):
            raise
    return False


def _is_time_to_poll(connector: Connector) -> bool:
    every, last = connector.poll_every, connector.connection.polled_at
    return every is not None and (last is None or last + every <= timezone.now())


def _recovered(connection: Connection) -> None:
    if connection.failures or connection.error:
        _update(connection, failures=0, error="")
        connection.failures, connection.error = 0, ""


def _after(waits: tuple[int, ...], failures: int) -> datetime:
    seconds = waits[min(failures, len(waits) - 1)] * random.uniform(0.8, 1)
    return timezone.now() + timedelta(seconds=seconds)


def _update(connection: Connection, **fields: Any) -> None:
    Connection.objects.filter(pk=connection.pk).update(**fields)
