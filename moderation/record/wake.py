"""Tell a worker that the database holds work for it."""

import logging
import time

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)

# A broker that does not answer would make each request wait for it.
_SECONDS_OF_REST = 15
_resting_until = 0.0


def wake(task: str) -> None:
    """Send the task after the commit. If the broker is down, its periodic run finds the work."""

    def send() -> None:
        global _resting_until
        if time.monotonic() < _resting_until:
            return
        try:
            current_app.send_task(task, expires=60, ignore_result=True)
        except Exception as error:
            _resting_until = time.monotonic() + _SECONDS_OF_REST
            logger.warning("Could not wake %s: %s", task, type(error).__name__)

    transaction.on_commit(send)
