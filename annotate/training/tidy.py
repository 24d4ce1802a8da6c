"""Keep frequent training from piling up runs, versions and files."""

from collections import Counter

from annotate.models import TrainingRun
from ml.training.recipes import DEFAULT
from moderation.models import Community, Event
from moderation.record.locks import writing
from moderation.scoring.live_model import version_name
from moderation.scoring.versions import delete_versions

_KEPT_OF_EACH_OUTCOME = 3


def forget_old_runs(community: Community) -> None:
    """Delete the default recipe's older runs and versions, but for those made live by hand."""
    with writing(community.pk, bulk=True):
        community.refresh_from_db()
        wanted = {*made_live_by_hand(community), version_name(community.live_model)}
        runs = community.training_runs.filter(recipe=DEFAULT).select_related("version")
        seen, old = Counter[str](), []
        for run in runs.defer("results").order_by("-pk"):
            seen[run.state] += 1
            is_wanted = run.version and run.version.name in wanted
            if seen[run.state] > _KEPT_OF_EACH_OUTCOME and not is_wanted:
                old.append(run)
        TrainingRun.objects.filter(pk__in=[run.pk for run in old]).delete()
        delete_versions(community.versions.filter(pk__in=[run.version_id or 0 for run in old]))


def made_live_by_hand(community: Community) -> set[str]:
    switches = community.events.filter(comment=None, kind=Event.Kind.MODEL_CHANGED).exclude(by=None)
    return {details["to"] for details in switches.values_list("details", flat=True) if details}
