"""Start a labelling job."""

import random
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet

from annotate.labelling.answers import conclude_if_answered
from annotate.labelling.items import standing_items
from annotate.labelling.uploads import under_a_new_id
from annotate.models import Item, LabellingJob
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.labels.standing import may_train, standing_labels, unjudged
from moderation.models import Comment, Community, Member, Origin, Revision
from moderation.record.errors import Refused
from moderation.record.locks import writing
from moderation.record.wake import wake
from moderation.scoring.live_model import cascade_of

Kind = LabellingJob.Kind

# Comments are drawn, or chosen, from this many of the newest.
_SAMPLED_FROM = 100_000
_CHOSEN_FROM = 20_000


def label_a_file(community: Community, rows: Sequence[Incoming], **about: Any) -> LabellingJob:
    stored = receive(community, rows, Origin.UPLOAD)
    # A row's text may have expired since an earlier upload. An erased one stays erased.
    expired = {c.external_id for c in stored if c.revision.state == Revision.State.EXPIRED}
    again = [under_a_new_id(row) for row in rows if row.id in expired]
    stored += receive(community, again, Origin.UPLOAD)
    ids = [comment.revision.pk for comment in stored if comment.revision.has_text]
    return _new_job(community, Kind.FILE, ids, **about)


def label_a_sample(
    community: Community, size: int, rng: random.Random | None = None, **about: Any
) -> LabellingJob:
    ids = list(_some(may_train(community)).values_list("current", flat=True)[:_SAMPLED_FROM])
    drawn = (rng or random).sample(ids, min(size, len(ids)))
    return _new_job(community, Kind.SAMPLE, drawn, chance=len(drawn) / len(ids), **about)


def teach_the_model(community: Community, size: int, **about: Any) -> LabellingJob:
    """Start a job whose comments a worker will choose by active learning."""
    _some(unjudged(community))
    job = _new_job(community, Kind.TEACH, [], to_choose=size, **about)
    wake("annotate.tasks.choose_items")
    return job


def choose_items() -> None:
    for job in LabellingJob.objects.filter(to_choose__gt=0, closed=False):
        # Only the process that trains should load the training code.
        from ml.training.community.active_learning import select_for_labelling

        community = job.community
        waiting = Item.objects.filter(job__community=community, job__closed=False).values(
            "revision"
        )
        pool = unjudged(community).exclude(current__in=waiting)[:_CHOSEN_FROM]
        ids = dict(pool.values_list("current__text", "current"))
        known = standing_labels(community).order_by("-pk").values_list("revision__text", flat=True)
        model = cascade_of(community, community.live_model)
        chosen = select_for_labelling(model, list(ids), list(known[:_CHOSEN_FROM]), job.to_choose)
        with writing(community.pk):
            if LabellingJob.objects.filter(pk=job.pk, to_choose__gt=0).update(to_choose=0):
                _add_items(job, (ids[text] for text in chosen))


def edit_job(admin: Member, job: LabellingJob, **changes: Any) -> None:
    """Change the job. With fewer people for each, some comments may have answers enough."""
    with writing(job.community_id):
        LabellingJob.objects.filter(pk=job.pk).update(**changes)
        job.refresh_from_db()
        answered = standing_items().filter(
            job=job, state=Item.State.OPEN, answers__value__isnull=False
        )
        for item in answered.distinct().select_related("job", "revision"):
            conclude_if_answered(admin, item)


def made_by_admins(community: Community) -> QuerySet[LabellingJob]:
    return community.labelling_jobs.exclude(kind=Kind.SECOND_OPINION)


def close_job(community: Community, job_id: int) -> None:
    """Stop serving the job's items. The labels that it made stay."""
    made_by_admins(community).filter(pk=job_id).update(closed=True)


def reopen_job(community: Community, job_id: int) -> None:
    made_by_admins(community).filter(pk=job_id).update(closed=False)


def delete_job(community: Community, job_id: int) -> None:
    """Delete the job with its answers. The labels that it made stay."""
    with writing(community.pk):
        job = made_by_admins(community).filter(pk=job_id)
        Item.objects.filter(job__in=job).delete()
        job.delete()


def _some(comments: QuerySet[Comment]) -> QuerySet[Comment]:
    if not comments.exists():
        raise Refused("This community has no comments to label yet.")
    return comments


def _new_job(
    community: Community, kind: str, ids: Iterable[int], chance: float | None = None, **about: Any
) -> LabellingJob:
    with writing(community.pk, bulk=True):
        job = community.labelling_jobs.create(kind=kind, **about)
        _add_items(job, ids, chance)
        return job


def _add_items(job: LabellingJob, revision_ids: Iterable[int], chance: float | None = None) -> None:
    Item.objects.bulk_create(Item(job=job, revision_id=id, chance=chance) for id in revision_ids)
