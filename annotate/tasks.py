from celery import shared_task

from annotate import waking
from annotate.authors import ties
from annotate.explore import runs as explorations
from annotate.labelling import jobs, second_opinions
from annotate.rules import learn
from annotate.training import runs, schedule


@shared_task
def wake_training() -> None:
    waking.wake_training()


@shared_task
def draw_spot_checks() -> None:
    second_opinions.draw_second_opinions()


@shared_task
def choose_items() -> None:
    jobs.choose_items()


@shared_task
def schedule_training() -> None:
    schedule.schedule_training()


@shared_task
def watch_models() -> None:
    from annotate.training import watch

    watch.watch_models()


@shared_task
def learn_rules() -> None:
    learn.learn_rules()


@shared_task
def train_waiting() -> None:
    runs.train_waiting()


@shared_task
def follow_comments() -> None:
    ties.follow_comments()


@shared_task
def rank_authors() -> None:
    # Only the process that trains should load scikit-learn.
    from annotate.authors import ranking

    ranking.rank_authors()


@shared_task
def explore_waiting() -> None:
    explorations.explore_waiting()
