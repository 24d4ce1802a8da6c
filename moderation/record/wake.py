"""Tell a worker that the database holds work for it."""

import logging

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)


def wake(task: str) -> None:
    """Send the task after the commit. If the broker is down, its periodic run finds the work."""

    def send() -> None:
        try:
            current_app.send_task(task, expires=60, ignore_result=True)
        except Exception as error:
            logger.warning("Could not wake %s: %s", task, type(error).__name__)

    transaction.on_commit(send)
