"""Request explorations, and run them and their cluster splits in a worker."""

import logging
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from annotate.models import Cluster, Exploration
from ml.explore.findings import CannotExplore
from ml.serving.bert import BertUnavailable
from moderation.models import Community
from moderation.record.errors import Conflict
from moderation.record.wake import wake

logger = logging.getLogger(__name__)
State = Exploration.State

_HEARTBEAT_TIMEOUT = timedelta(minutes=10)


def ask_to_explore(community: Community, method: str) -> None:
    try:
        with transaction.atomic():
            community.explorations.create(method=method)
    except IntegrityError:
        raise Conflict("This community is already being explored.", cause="exploring") from None
    wake("annotate.tasks.explore_waiting")


def explore_waiting() -> None:
    Exploration.objects.end_dead(_HEARTBEAT_TIMEOUT)
    waiting = Exploration.objects.filter(state=State.WAITING)
    for exploration in waiting.select_related("community"):
        if Exploration.objects.take(exploration.pk):
            _execute(exploration)
    for cluster in Cluster.objects.filter(to_split=True):
        # Only the process that trains should load scikit-learn.
        from annotate.explore.clusters import split

        # Taken off first, so that one which cannot be split is not tried for ever.
        if Cluster.objects.filter(pk=cluster.pk, to_split=True).update(to_split=False):
            split(cluster)


def _execute(exploration: Exploration) -> None:
    from annotate.explore.clusters import find_clusters

    row = Exploration.objects.filter(pk=exploration.pk)
    try:
        find_clusters(
            exploration, lambda share: row.update(progress=share, alive_at=timezone.now())
        )
    except (BertUnavailable, CannotExplore) as error:
        row.update(state=State.FAILED, message=str(error))
    except Exception:
        logger.exception("Exploring failed for %s", exploration.community.slug)
        row.update(state=State.FAILED, message="The run failed; the log says why.")
    else:
        row.update(state=State.DONE)
        exploration.community.explorations.filter(pk__lt=exploration.pk).delete()
