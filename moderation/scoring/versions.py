"""Store a community's model versions, and choose the live one."""

from datetime import timedelta
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from ml.serving.files import Manifest
from moderation.cases.queue import open_cases
from moderation.models import Comment, Community, Event, ModelVersion, Revision, ScoringJob, User
from moderation.record.admin_log import ITSELF, Area, log
from moderation.record.change import changing
from moderation.record.errors import Conflict
from moderation.record.locks import writing
from moderation.record.scoring_jobs import ask_for_scores
from moderation.scoring.files import is_whole, stored_name, write_file
from moderation.scoring.live_model import version_name

RECENT = timedelta(days=7)
_LOOKED_AT_AGAIN = 1000


def save_version(community: Community, manifest: Manifest, files: dict[str, bytes]) -> ModelVersion:
    for name, content in files.items():
        write_file(stored_name(manifest, name), content)
    with writing(community.pk):
        last = community.versions.aggregate(last=Max("number"))["last"] or 0
        return community.versions.create(number=last + 1, manifest=manifest)


def make_live(
    community: Community, version: ModelVersion | None, *, by: User | None, why: str = ""
) -> None:
    """Switch models; None is the base. `by` is None for the gate, and for a step back."""
    if version and not is_whole(version.manifest):
        raise Conflict(f"A file of {version.name} is damaged or missing.", cause="model")
    with changing(community) as change:
        compared_with = community.live_model_id
        community.refresh_from_db()
        if by is None and community.live_model_id != compared_with:
            raise Conflict("An admin changed the live model during the run.", cause="model")
        if version and not community.versions.filter(pk=version.pk).exists():
            raise Conflict(f"{version.name} is no longer kept.", cause="model")
        if community.live_model == version:
            return
        details = {"from": version_name(community.live_model), "to": version_name(version)}
        change.log(Event.Kind.MODEL_CHANGED, by=by, details=details | ({"why": why} if why else {}))
        before, after = (
            {"live": details["from"]},
            {"live": details["to"], **({"why": why} if why else {})},
        )
        log(community, by or ITSELF, Area.MODEL, "Switched the live model", before, after)
        # What one model earned says nothing of another's scores, so it has to be worked out again.
        community.live_model, community.earned_threshold = version, None
        community.save(update_fields=["live_model", "earned_threshold"])
        waiting = open_cases(community).filter(revision__state=Revision.State.STORED)
        again = {
            *waiting.values_list("revision", flat=True),
            *recent_traffic(community).values_list("current", flat=True),
        }
        ask_for_scores(community, again, ScoringJob.Priority.AGAIN)


def recent_traffic(community: Community) -> QuerySet[Comment]:
    """Return the newest live comments, which each new live model scores again."""
    newest = community.comments.order_by("-pk").values("pk")[: 10 * _LOOKED_AT_AGAIN]
    recent = Comment.objects.filter(
        pk__in=newest,
        is_live=True,
        is_account=False,
        created_at__gt=timezone.now() - RECENT,
        current__state=Revision.State.STORED,
    )
    return recent.order_by("-pk")[:_LOOKED_AT_AGAIN]


def delete_versions(versions: QuerySet[ModelVersion]) -> None:
    """Delete the versions, and those of their files that no other has."""
    names = stored_names(versions)
    versions.delete()
    for name in names - stored_names(ModelVersion.objects.all()) if names else ():
        transaction.on_commit(partial(default_storage.delete, name))


def stored_names(versions: QuerySet[ModelVersion]) -> set[str]:
    manifests = versions.values_list("manifest", flat=True)
    return {stored_name(manifest, file) for manifest in manifests for file in manifest["files"]}
