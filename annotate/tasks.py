from celery import shared_task

from annotate.actions import runs


@shared_task
def schedule_training() -> None:
    runs.schedule_training()


@shared_task
def train_waiting() -> None:
    runs.train_waiting()
