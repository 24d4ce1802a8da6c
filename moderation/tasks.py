from typing import Any

from celery import shared_task, signals
from celery.worker import state

from config.celery import Sweep
from moderation.alerts import announce
from moderation.authors import sanctions
from moderation.cases.statistics import update_statistics
from moderation.connectors.worker import start_deliveries
from moderation.delivery.tidy import forget_old_deliveries
from moderation.privacy import retention
from moderation.privacy import scrub as scrubbing
from moderation.privacy.evidence.release import release_due_evidence
from moderation.record.wake import wake
from moderation.reports import receipt_mail
from moderation.scoring import waves, worker
from moderation.scoring.damage import check_models
from moderation.web.once import forget_old_submissions


# One run stores while the other has the model.
@shared_task(base=Sweep, at_once=2)
def score_waiting() -> None:
    while worker.score_a_round() and state.should_stop is None:
        pass


@shared_task
def send_alerts() -> None:
    announce.send_alerts()


@shared_task
def deliver() -> None:
    start_deliveries()


@shared_task
def tidy() -> None:
    waves.forget_old_fingerprints()
    forget_old_deliveries()
    forget_old_submissions()
    release_due_evidence()
    check_models()
    update_statistics()


@shared_task
def end_sanctions() -> None:
    sanctions.end_sanctions()


@shared_task
def send_receipts() -> None:
    receipt_mail.send_receipts()


@shared_task
def scrub() -> None:
    scrubbing.scrub()


@shared_task
def apply_retention() -> None:
    retention.apply_retention()


@signals.worker_ready.connect
def start_at_once(**_: Any) -> None:
    wake("moderation.tasks.score_waiting")
