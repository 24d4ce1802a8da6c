"""Request, execute and cancel training runs."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from annotate.models import TrainingRun
from annotate.training.earned import keep_earned
from annotate.training.tidy import forget_old_runs
from ml.serving.bert import BertUnavailable
from ml.training.dataset import CannotTrain
from ml.training.recipes import DEFAULT
from moderation.models import Community, User
from moderation.record import admin_log
from moderation.record.admin_log import Actor, Area
from moderation.record.errors import Conflict, Refused
from moderation.record.wake import wake

logger = logging.getLogger(__name__)
State = TrainingRun.State
Log = Callable[[str], None]
Options = dict[str, Any]

_MIN_PROGRESS_STEP = 0.01
_WAIT_SECONDS = 2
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
    if by:
        admin_log.log(community, by, Area.MODEL, "Started training", after={"recipe": recipe})
    wake("annotate.tasks.train_waiting")
    return run


def train_here(
    community: Community, recipe: str, log: Log = logger.info, options: Options | None = None
) -> TrainingRun:
    """Train in this process, without a worker."""
    # The schedule may start a run at any moment, and this one is not to be refused for that.
    scheduled = community.training_runs.filter(by=None, recipe=DEFAULT)
    scheduled.filter(state=State.WAITING).delete()
    while _is_running(scheduled):
        log("Waiting for the run that is under way")
        time.sleep(_WAIT_SECONDS)
    run = _new_run(community, recipe=recipe, options=options or {}, state=State.RUNNING)
    admin_log.log(community, None, Area.MODEL, "Started training", after={"recipe": recipe})
    return _execute(run, log)


def cancel_training(community: Community, *, by: Actor = None) -> None:
    """Cancel the community's waiting or running run. A running one stops at its next step."""
    unfinished = community.training_runs.filter(state__in=[State.WAITING, State.RUNNING])
    if unfinished.update(state=State.CANCELLED, message=""):
        admin_log.log(community, by, Area.MODEL, "Cancelled training")


def train_waiting() -> None:
    waiting = TrainingRun.objects.filter(state=State.WAITING)
    while run := waiting.order_by("pk").first():
        if TrainingRun.objects.take(run.pk):
            _execute(run)


def end_dead_runs() -> None:
    TrainingRun.objects.end_dead(_HEARTBEAT_TIMEOUT)


def _is_running(runs: QuerySet[TrainingRun]) -> bool:
    end_dead_runs()
    return runs.filter(state=State.RUNNING).exists()


def _new_run(community: Community, **fields: object) -> TrainingRun:
    end_dead_runs()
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

    run.state, given = State.FAILED, run.community.labels
    running.update(**given.aggregate(labels=Count("pk"), last_label=Max("pk", default=0)))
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
    keep_earned(run.community)
    forget_old_runs(run.community)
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
