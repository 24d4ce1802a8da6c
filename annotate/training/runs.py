"""Request, schedule, execute and cancel training runs."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import Max
from django.utils import timezone

from annotate.models import TrainingRun
from ml.serving.bert import BertUnavailable
from ml.training.dataset import CannotTrain
from ml.training.recipes import DEFAULT
from moderation.labels.standing import standing_labels
from moderation.models import Community, User
from moderation.record.errors import Conflict, Refused
from moderation.record.wake import wake
from moderation.scoring.live_model import has_an_old_base

logger = logging.getLogger(__name__)
State = TrainingRun.State
Log = Callable[[str], None]
Options = dict[str, Any]

NEW_LABELS = 100
_BETWEEN_SCHEDULED_RUNS = timedelta(hours=6)
_MIN_PROGRESS_STEP = 0.01
_HEARTBEAT_SECONDS = 10
_HEARTBEAT_TIMEOUT = timedelta(seconds=90)


class _Cancelled(Exception):
    """The run's row is no longer in the running state, so training must stop."""


def ask_for_training(
    community: Community, *, by: User | None, recipe: str = "", options: Options | None = None
) -> TrainingRun:
    """Queue a run for a worker. With no recipe, it uses the live version's recipe and options."""
    if not recipe:
        live = community.live_model.manifest if community.live_model else {}
        recipe, options = live.get("recipe", DEFAULT), live.get("options")
    run = _new_run(community, by=by, recipe=recipe, options=options or {})
    wake("annotate.tasks.train_waiting")
    return run


def train_here(
    community: Community, recipe: str, log: Log = logger.info, options: Options | None = None
) -> TrainingRun:
    """Train in this process, without a worker."""
    run = _new_run(community, recipe=recipe, options=options or {}, state=State.RUNNING)
    return _execute(run, log)


def cancel_training(community: Community) -> None:
    """Cancel the community's waiting or running run. A running one stops at its next step."""
    unfinished = community.training_runs.filter(state__in=[State.WAITING, State.RUNNING])
    unfinished.update(state=State.CANCELLED, message="")


def train_waiting() -> None:
    waiting = TrainingRun.objects.filter(state=State.WAITING)
    while run := waiting.order_by("pk").first():
        if TrainingRun.objects.take(run.pk):
            _execute(run)


def schedule_training() -> None:
    """Queue a run where enough labels are new, or the model has erased text or an old base."""
    TrainingRun.objects.end_dead(_HEARTBEAT_TIMEOUT)
    communities = Community.objects.filter(retrains_itself=True)
    for community in communities.annotate(last_run=Max("training_runs__created_at")):
        labels, last_run = standing_labels(community), community.last_run
        if has_an_old_base(community) and not _has_tried_this_base(community):
            with suppress(Conflict):
                ask_for_training(community, by=None)
            continue
        if last_run:
            if last_run > timezone.now() - _BETWEEN_SCHEDULED_RUNS:
                continue
            labels = labels.filter(created_at__gt=last_run)
        must_forget = community.knows_erased_text and last_run < community.training_text_erased_at
        if must_forget or labels[:NEW_LABELS].count() == NEW_LABELS:
            with suppress(Conflict):
                ask_for_training(community, by=None)


def _has_tried_this_base(community: Community) -> bool:
    """Whether a run has ended since the live version's base stopped shipping."""
    ended = community.training_runs.exclude(
        state=State.FAILED, created_at__lt=timezone.now() - _BETWEEN_SCHEDULED_RUNS
    )
    return ended.filter(results__replaces_an_old_base=True).exists()


def _new_run(community: Community, **fields: object) -> TrainingRun:
    TrainingRun.objects.end_dead(_HEARTBEAT_TIMEOUT)
    try:
        with transaction.atomic():
            return community.training_runs.create(**fields)
    except IntegrityError:
        raise Conflict("This community is already being trained.", cause="training") from None


def _execute(run: TrainingRun, log: Log = logger.info) -> TrainingRun:
    # Only the process that trains should load the training code.
    from annotate.training.train import train

    running = TrainingRun.objects.filter(pk=run.pk, state=State.RUNNING)

    def on_progress(progress: float, step: str) -> None:
        if step == run.message and progress - run.progress < _MIN_PROGRESS_STEP:
            return
        run.progress, run.message = progress, step
        if not running.update(progress=progress, message=step):
            raise _Cancelled
        log(f"{progress:4.0%} {step}")

    run.state = State.FAILED
    try:
        with _heartbeat(run):
            train(run, on_progress)
    except _Cancelled:
        run.refresh_from_db()
    except (CannotTrain, Conflict, Refused) as reason:
        run.state, run.message = State.DECLINED, str(reason)
    except BertUnavailable as error:
        run.message = f"Training needs BERT, which cannot be had. {error}"
    except Exception:
        logger.exception("Training failed for %s", run.community.slug)
        run.message = "The run failed; the log says why."
    finally:
        run.save(update_fields=["state", "message", "results", "version"])
    return run


@contextmanager
def _heartbeat(run: TrainingRun) -> Iterator[None]:
    """Keep updating the run's `alive_at`, so that a killed run can be told from a slow one."""
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(_HEARTBEAT_SECONDS):
            # One missed beat must not be the last.
            with suppress(DatabaseError), closing(connection):
                TrainingRun.objects.filter(pk=run.pk).update(alive_at=timezone.now())

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
