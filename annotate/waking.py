"""Wake the training process, if any of its tasks has work."""

from django.db.models import Max
from django.utils import timezone

from annotate.authors.due import due_networks
from annotate.models import Cluster, Exploration, LabellingJob, TrainingRun
from annotate.rules.learn import needed_rules
from annotate.training.watched import watched
from moderation.models import Community, Event, Label, LogEntry, RuleLabel
from moderation.record.wake import wake
from moderation.scoring.health import health

# What each task was last woken for.
_woken_for: dict[str, object] = {}


def wake_training() -> None:
    unfinished = [Exploration.State.WAITING, Exploration.State.RUNNING]
    due = {
        "train_waiting": TrainingRun.objects.filter(state=TrainingRun.State.WAITING).exists(),
        "explore_waiting": Exploration.objects.filter(state__in=unfinished).exists()
        or Cluster.objects.filter(to_split=True).exists(),
        "choose_items": LabellingJob.objects.filter(to_choose__gt=0, closed=False).exists(),
        "rank_authors": bool(due_networks()),
        "watch_models": bool(watched()),
        "learn_rules": _has_rules_to_learn(),
    }
    for task in filter(due.__getitem__, due):
        wake(f"annotate.tasks.{task}")


def _has_rules_to_learn() -> bool:
    """Whether a rule's examples may have changed. Only its learner can tell for sure."""
    if not any(map(needed_rules, Community.objects.filter(rules__retired=False).distinct())):
        return False
    logs = (Event, Label, LogEntry, RuleLabel)
    newest = [model.objects.aggregate(last=Max("pk"))["last"] for model in logs]
    # Retention and a lost message leave no mark, so also once an hour.
    state = (newest, RuleLabel.objects.count(), health().bert, timezone.now().hour)
    is_new = _woken_for.get("rules") != state
    _woken_for["rules"] = state
    return is_new
