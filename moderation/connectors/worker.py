"""Give each connection a thread of its own, so that a dead endpoint delays no other."""

import logging
import threading

from django.db import connection as database

from moderation.connectors.registry import PLATFORMS
from moderation.delivery.deliver import ready_to_work, work_on
from moderation.models import Connection

logger = logging.getLogger(__name__)

CONNECTORS = {kind: one.connector for kind, one in PLATFORMS.items() if one.connector}


def start_deliveries() -> list[threading.Thread]:
    free = Connection.objects.filter(ready_to_work(), kind__in=CONNECTORS)
    threads = [
        threading.Thread(target=_work, args=row, daemon=True)
        for row in free.values_list("pk", "kind")
    ]
    for thread in threads:
        thread.start()
    return threads


def _work(connection_id: int, kind: str) -> None:
    try:
        work_on(connection_id, CONNECTORS[kind])
    except Exception:
        logger.exception("Could not work on connection %d", connection_id)
    finally:
        database.close()
