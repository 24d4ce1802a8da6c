"""The Celery app. The database holds the work; a message only wakes a worker."""

import os
import signal
import threading
import time
from functools import cached_property
from typing import Any

from celery import Celery, Task, beat, signals
from celery.worker import state

from config.processes import TOGETHER

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# Django's checks would import every page into each worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

# Each task's queue, and the seconds between the sweeps that make up for a lost message.
TASKS = {
    "moderation.tasks.score_waiting": ("scoring", 10),
    "moderation.tasks.deliver": ("delivery", 5),
    "moderation.tasks.send_alerts": ("chores", 30),
    "moderation.tasks.tidy": ("chores", 600),
    "moderation.tasks.send_receipts": ("chores", 60),
    "moderation.tasks.scrub": ("chores", 30),
    "moderation.tasks.apply_retention": ("chores", 3600),
    "moderation.tasks.end_sanctions": ("chores", 60),
    "annotate.tasks.follow_comments": ("chores", 15),
    "annotate.tasks.draw_spot_checks": ("chores", 30),
    "annotate.tasks.schedule_training": ("chores", 10),
    "annotate.tasks.wake_training": ("chores", 30),
}
# These are sent only when they have work, as their process need not be running.
TRAINING = "choose_items explore_waiting learn_rules rank_authors train_waiting watch_models"
_IDLE_SECONDS = 45


class Sweep(Task):
    """A task does all the work that there is. So one more run may wait, and others are dropped."""

    # How many runs may go on side by side.
    at_once = 1

    @cached_property
    def _turns(self) -> tuple[threading.Semaphore, threading.Semaphore]:
        return threading.Semaphore(self.at_once + 1), threading.Semaphore(self.at_once)

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        places, turn = self._turns
        if places.acquire(blocking=False):
            try:
                with turn:
                    self.run(*args, **kwargs)
            finally:
                places.release()


app = Celery("flagdesk", task_cls=Sweep)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.conf.task_routes = {name: {"queue": queue} for name, (queue, _) in TASKS.items()} | {
    f"annotate.tasks.{name}": {"queue": "training"} for name in TRAINING.split()
}
app.conf.beat_schedule = {
    name: {"task": name, "schedule": seconds, "options": {"expires": seconds}}
    for name, (_, seconds) in TASKS.items()
}


@signals.worker_ready.connect
def start_threads(sender: Any, **_: Any) -> None:
    if set(app.amqp.queues.consume_from) == set(TOGETHER.split(",")):
        schedule = beat.Service(sender.app, scheduler_cls=beat.Scheduler)
        threading.Thread(target=schedule.start, daemon=True).start()
    if "FLAGDESK_STOPS_WHEN_IDLE" in os.environ:
        threading.Thread(target=_stop_when_idle, daemon=True).start()


def _stop_when_idle() -> None:
    """Give the memory back. The supervisor starts this worker again when a message waits."""
    seen = None
    while state.active_requests or seen != state.all_total_count[0]:
        seen = state.all_total_count[0]
        time.sleep(_IDLE_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)
