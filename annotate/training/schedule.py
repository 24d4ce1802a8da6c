"""Start a training run when one is due."""

import math
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from annotate.models import TrainingRun
from annotate.training.runs import ask_for_training, end_dead_runs
from ml.training.recipes import DEFAULT
from moderation.models import Community, Notice
from moderation.record.errors import Conflict
from moderation.scoring.live_model import has_an_old_base

FIRST_LABELS = 25
_GROWTH = 0.1
# Between runs of a recipe that takes minutes or hours.
_SLOW_PAUSE = timedelta(hours=6)
_PAUSE_AFTER_A_FAILURE = timedelta(minutes=10)


def schedule_training() -> None:
    end_dead_runs()
    for community in Community.objects.filter(retrains_itself=True).select_related("live_model"):
        if _is_due(community):
            with suppress(Conflict):
                ask_for_training(community, by=None)


def labels_until_the_next_run(community: Community) -> int:
    last = community.training_runs.only("labels", "last_label", "community").order_by("pk").last()
    had, after = (last.labels, last.last_label) if last else (0, 0)
    needed = max(FIRST_LABELS - had, math.ceil(_GROWTH * had))
    return needed - community.labels.filter(pk__gt=after, withdrawn_at=None)[:needed].count()


def _is_due(community: Community) -> bool:
    """Whether labels have grown, or the live version has erased text, damage or an old base."""
    live, now = community.live_model, timezone.now()
    if not (last := community.training_runs.defer("results").order_by("pk").last()):
        return has_an_old_base(community) or not labels_until_the_next_run(community)
    if community.notices.filter(kind=Notice.Kind.DAMAGED, updated_at__gt=last.created_at).exists():
        return True
    if last.state == TrainingRun.State.FAILED:
        return last.created_at < now - _PAUSE_AFTER_A_FAILURE
    tried = community.training_runs.filter(results__replaces_an_old_base=True)
    if has_an_old_base(community) and not tried.exists():
        return True
    if live and live.manifest["recipe"] != DEFAULT and last.created_at > now - _SLOW_PAUSE:
        return False
    erased_at = community.training_text_erased_at
    must_forget = community.knows_erased_text and erased_at and last.created_at < erased_at
    return bool(must_forget) or not labels_until_the_next_run(community)
