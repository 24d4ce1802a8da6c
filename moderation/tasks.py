from typing import Any

from celery import shared_task, signals
from celery.worker import state

from moderation.actions import alerts, scoring, waves
from moderation.wake import wake


@shared_task
def score_waiting() -> None:
    while scoring.score_a_round() and state.should_stop is None:
        pass


@shared_task
def send_alerts() -> None:
    alerts.send_alerts()


@shared_task
def forget_old_fingerprints() -> None:
    waves.forget_old_fingerprints()


@signals.worker_ready.connect
def start_at_once(**_: Any) -> None:
    wake("moderation.tasks.score_waiting")
