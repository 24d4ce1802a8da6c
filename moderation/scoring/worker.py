"""Work through the scoring jobs: lease a batch, run the model, store what it said."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from itertools import accumulate, batched, takewhile

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from ml.serving.files import ENGLISH, base_model
from moderation.models import Community, Heartbeat, ScoringJob
from moderation.record.change import CHUNK
from moderation.record.locks import writing
from moderation.record.wake import wake
from moderation.scoring.assess import assess
from moderation.scoring.damage import working_model
from moderation.scoring.live_model import LiveModel
from moderation.scoring.store import hand_to_a_person, store_scores

logger = logging.getLogger(__name__)

_LEASE = timedelta(seconds=20)
# A batch of this much text takes a few seconds at most, well inside the lease.
_BATCH_CHARACTERS = 200_000
# A job that has been in this many failed batches is tried alone, and then handed to a person.
_TRIES_IN_A_BATCH = 2
_TRIES = 4
_HEARTBEAT = timedelta(seconds=4)


def score_a_round() -> bool:
    """Score one batch for each community, so that none starves. Return whether there was any."""
    _record_heartbeat()
    waiting = ScoringJob.objects.filter(community=OuterRef("pk"))
    scored = False
    for community in Community.objects.filter(Exists(waiting)).select_related("live_model"):
        try:
            scored |= _score_a_batch(community)
        except Exception:
            # Its jobs come back when their lease lapses; other communities need not wait.
            logger.exception("Could not score a batch for %s", community.slug)
    return scored


def score_now(community: Community, revision_ids: Sequence[int]) -> None:
    """Score these revisions in this process, whether or not a worker is on them too."""
    model = working_model(community)
    for ids in batched(revision_ids, CHUNK, strict=False):
        jobs = ScoringJob.objects.filter(revision__in=ids)
        if jobs_left := list(_with_text(jobs.order_by("revision"))):
            store_scores(community, assess(community, model, jobs_left))


def _score_a_batch(community: Community) -> bool:
    model = working_model(community)
    jobs = _lease(community, model)
    if jobs and jobs[0].attempts >= _TRIES:
        hand_to_a_person(community, jobs[0])
    elif jobs:
        priority = jobs[0].priority
        alike = ScoringJob.objects.filter(community=community, priority=priority)
        if is_behind := alike[CHUNK:].exists():
            # So that another thread or worker joins in.
            wake("moderation.tasks.score_waiting")
        marks_later = is_behind and priority == ScoringJob.Priority.NEW
        store_scores(community, assess(community, model, jobs, marks_later=marks_later))
    return bool(jobs)


def _lease(community: Community, model: LiveModel) -> list[ScoringJob]:
    last = (
        ScoringJob.Priority.AWAITING_BERT if model.cascade.bert.ready else ScoringJob.Priority.AGAIN
    )
    free = ScoringJob.objects.filter(
        Q(leased_until=None) | Q(leased_until__lt=timezone.now()),
        community=community,
        priority__lte=last,
    )
    with writing(community.pk, bulk=True):
        jobs = _first_batch(list(_with_text(free.order_by("priority", "revision"))[:CHUNK]))
        ScoringJob.objects.filter(pk__in=[job.pk for job in jobs]).update(
            leased_until=timezone.now() + _LEASE, attempts=F("attempts") + 1
        )
    return jobs


def _first_batch(jobs: list[ScoringJob]) -> list[ScoringJob]:
    # Reported comments get a batch of their own, so that they wait for no others.
    alike = list(
        takewhile(lambda j: j.priority == jobs[0].priority and j.attempts < _TRIES_IN_A_BATCH, jobs)
    )
    totals = accumulate(len(job.revision.text) for job in alike)
    return jobs[: max(1, sum(total <= _BATCH_CHARACTERS for total in totals))]


def _with_text(jobs: QuerySet[ScoringJob]) -> QuerySet[ScoringJob]:
    return jobs.select_related("revision__comment")


def _record_heartbeat() -> None:
    bases = set(Community.objects.values_list("base", flat=True).distinct()) or {ENGLISH}
    state = Heartbeat.Bert.READY
    for bert in (base_model(name).bert for name in bases):
        bert.prepare_in_background()
        if not bert.ready:
            state = Heartbeat.Bert.UNAVAILABLE if bert.failed else Heartbeat.Bert.PREPARING
    if not Heartbeat.objects.filter(at__gt=timezone.now() - _HEARTBEAT, bert=state).exists():
        with writing(0):
            Heartbeat(pk=1, at=timezone.now(), bert=state).save()
