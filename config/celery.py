"""The Celery app. The database holds the work; a message only wakes a worker."""

import os
from typing import Any

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("flagdesk")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()

# Each task's queue, and the seconds between the sweeps that make up for a lost message.
TASKS = {
    "moderation.tasks.score_waiting": ("scoring", 5),
    "moderation.tasks.deliver": ("delivery", 5),
    "moderation.tasks.send_alerts": ("chores", 30),
    "moderation.tasks.tidy": ("chores", 600),
    "moderation.tasks.send_receipts": ("chores", 60),
    "moderation.tasks.scrub": ("chores", 30),
    "moderation.tasks.apply_retention": ("training", 3600),
    "moderation.tasks.end_sanctions": ("chores", 60),
    "annotate.tasks.follow_comments": ("chores", 15),
    "annotate.tasks.rank_authors": ("training", 30),
    "annotate.tasks.explore_waiting": ("training", 15),
    "annotate.tasks.draw_spot_checks": ("chores", 30),
    "annotate.tasks.choose_items": ("training", 15),
    "annotate.tasks.schedule_training": ("chores", 10),
    "annotate.tasks.watch_models": ("training", 60),
    "annotate.tasks.learn_rules": ("training", 30),
    "annotate.tasks.train_waiting": ("training", 15),
}
app.conf.task_routes = {name: {"queue": queue} for name, (queue, _) in TASKS.items()}
app.conf.beat_schedule = {
    name: {"task": name, "schedule": seconds, "options": {"expires": seconds}}
    for name, (_, seconds) in TASKS.items()
}


@signals.celeryd_init.connect
def poll_less_where_nobody_waits(conf: Any, options: dict[str, Any], **_: Any) -> None:
    """Slow the embedded broker's polling, which is most of what an idle site costs."""
    if "polling_interval" in conf.broker_transport_options and options["queues"] != ["scoring"]:
        conf.broker_transport_options["polling_interval"] = 0.5
