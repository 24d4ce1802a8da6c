"""Draw the audit and the second opinions from what has happened since the last draw."""

import random
from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.labelling.items import standing_items
from annotate.models import Answer, Item, LabellingJob
from ml.metrics import audit
from moderation.models import Case, Community, Event, Status, Verdict
from moderation.models.origin import MAY_TRAIN
from moderation.record.locks import writing

Kind = LabellingJob.Kind

FIRST_SHARE = 0.02
# Drawing pauses while this many wait, so that a busy site does not bury its moderators.
MOST_WAITING = 200
_EVENTS_AT_ONCE = 5000
_USUAL = 1000


def spot_check(community: Community, kind: LabellingJob.Kind) -> LabellingJob:
    people = 2 if kind == Kind.SECOND_OPINION else 1
    first = {"name": kind.label, "people": people, "share": FIRST_SHARE}
    return community.labelling_jobs.get_or_create(kind=kind, defaults=first)[0]


def set_shares(community: Community, **shares: float) -> None:
    for kind, share in shares.items():
        LabellingJob.objects.filter(pk=spot_check(community, Kind(kind)).pk).update(share=share)


def draw_spot_checks(rng: random.Random | None = None) -> None:
    for community in Community.objects.all():
        last = community.events.order_by("number").values_list("number", flat=True).last() or 0
        for kind in LabellingJob.SPOT_CHECKS:
            if (job := spot_check(community, kind)).cursor < last:
                _draw(job, last, rng or random.Random())


def _draw(job: LabellingJob, last: int, rng: random.Random) -> None:
    events = job.community.events.filter(
        number__range=(max(job.cursor, last - _EVENTS_AT_ONCE) + 1, last),
        revision__origin__in=MAY_TRAIN,
    )
    room = MOST_WAITING - standing_items().filter(job=job, state=Item.State.OPEN).count()
    candidates = _for_the_audit if job.kind == Kind.AUDIT else _for_a_second_opinion
    found = candidates(job, events) if job.share and room > 0 else ()
    drawn = [item for item in found if rng.random() < (item.chance or 0)][:room]
    with writing(job.community_id, bulk=True):
        if not LabellingJob.objects.filter(pk=job.pk, cursor=job.cursor).update(cursor=last):
            return
        for item in drawn:
            if not job.items.filter(revision=item.revision_id).exists():
                item.save()
                if (first := item.checks) and first.by_id:
                    value = first.verdict == Verdict.REMOVE
                    Answer.objects.create(item=item, by_id=first.by_id, value=value)


def _for_the_audit(job: LabellingJob, events: QuerySet[Event]) -> Iterator[Item]:
    """Yield an item for each comment that the policy let through or removed, reported or not."""
    flagged = Case.objects.filter(comment=OuterRef("comment")).exclude(cause=Case.Cause.REPORT)
    by_policy = events.filter(
        Q(~Exists(flagged), kind=Event.Kind.SCORED, status=Status.VISIBLE)
        | Q(kind=Event.Kind.DECIDED, by=None),
        comment__score__isnull=False,
    )
    fields = ("revision", "decision", "comment__score__value")
    if not (rows := list(by_policy.order_by("number").values_list(*fields))):
        return
    scores = [score for _, _, score in rows]
    recent = job.community.comments.order_by("-pk").values_list("case", "score__value")[:_USUAL]
    usual = [score for case, score in recent if not case and score is not None] or scores
    for row, chance in zip(rows, audit.chances(scores, job.share, usual), strict=True):
        yield Item(job=job, revision_id=row[0], checks_id=row[1], chance=chance)


def _for_a_second_opinion(job: LabellingJob, events: QuerySet[Event]) -> Iterator[Item]:
    """Yield an item for each decision on a case that labelled the comment's own text."""
    if job.community.members.count() > 1:
        taught = events.filter(
            kind=Event.Kind.DECIDED,
            decision__case__isnull=False,
            decision__labels__isnull=False,
            decision__removed_for=None,
        )
        for revision_id, decision_id in taught.order_by("number").values_list(
            "revision", "decision"
        ):
            yield Item(job=job, revision_id=revision_id, checks_id=decision_id, chance=job.share)
