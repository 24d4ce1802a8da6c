"""Store a community's model versions, and choose the live one."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Max

from ml.serving.files import Manifest
from moderation.cases.queue import open_cases
from moderation.models import Community, Event, ModelVersion, Revision, ScoringJob, User
from moderation.record.change import changing
from moderation.record.errors import Conflict
from moderation.record.locks import writing
from moderation.record.scoring_jobs import ask_for_scores
from moderation.scoring.live_model import stored_name, version_name


def store_files(manifest: Manifest, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        # Stored by hash, so that versions share the stages that they have in common.
        path = stored_name(manifest, name)
        if default_storage.exists(path) and default_storage.size(path) != len(content):
            default_storage.delete(path)  # Left by a run that was killed while it wrote.
        if not default_storage.exists(path):
            default_storage.save(path, ContentFile(content))


def save_version(community: Community, manifest: Manifest, files: dict[str, bytes]) -> ModelVersion:
    store_files(manifest, files)
    with writing(community.pk):
        last = community.versions.aggregate(last=Max("number"))["last"] or 0
        return community.versions.create(number=last + 1, manifest=manifest)


def make_live(community: Community, version: ModelVersion | None, *, by: User | None) -> None:
    """Switch models; None is the base. `by` is None for the gate.

    An admin's choice stops the schedule, which would otherwise undo it.
    """
    with changing(community) as change:
        compared_with = community.live_model_id
        community.refresh_from_db()
        if by is None and community.live_model_id != compared_with:
            raise Conflict("An admin changed the live model during the run.", cause="model")
        if community.live_model == version:
            return
        details = {"from": version_name(community.live_model), "to": version_name(version)}
        change.log(Event.Kind.MODEL_CHANGED, by=by, details=details)
        community.live_model = version
        community.retrains_itself &= by is None
        community.save(update_fields=["live_model", "retrains_itself"])
        waiting = (
            open_cases(community)
            .filter(revision__state=Revision.State.STORED)
            .values_list("revision", flat=True)
        )
        ask_for_scores(community, waiting, ScoringJob.Priority.AGAIN)
