from typing import Any

from celery import shared_task, signals
from celery.worker import state

from moderation.actions import alerts, connections, receipts, retention, sanctions, scoring, waves
from moderation.actions import scrub as scrubbing
from moderation.connectors.worker import start_deliveries
from moderation.wake import wake


@shared_task
def score_waiting() -> None:
    while scoring.score_a_round() and state.should_stop is None:
        pass


@shared_task
def send_alerts() -> None:
    alerts.send_alerts()


@shared_task
def deliver() -> None:
    start_deliveries()


@shared_task
def tidy() -> None:
    waves.forget_old_fingerprints()
    connections.forget_old_deliveries()


@shared_task
def end_sanctions() -> None:
    sanctions.end_sanctions()


@shared_task
def send_receipts() -> None:
    receipts.send_receipts()


@shared_task
def scrub() -> None:
    scrubbing.scrub()


@shared_task
def apply_retention() -> None:
    retention.apply_retention()


@signals.worker_ready.connect
def start_at_once(**_: Any) -> None:
    wake("moderation.tasks.score_waiting")
