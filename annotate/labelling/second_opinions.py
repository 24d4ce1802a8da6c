"""Draw some of the decisions that have been made since the last draw, for a second opinion."""

import random

from annotate.labelling.items import standing_items
from annotate.models import Answer, Item, LabellingJob
from moderation.models import Community, Event, Verdict
from moderation.models.origin import MAY_TRAIN
from moderation.record.admin_log import Actor, Area, log_change
from moderation.record.locks import writing

FIRST_SHARE = 0.02
# Drawing pauses while this many wait, so that a busy site does not bury its moderators.
MOST_WAITING = 200
_EVENTS_AT_ONCE = 5000


def second_opinions(community: Community) -> LabellingJob:
    kind = LabellingJob.Kind.SECOND_OPINION
    first = {"name": kind.label, "people": 2, "share": FIRST_SHARE}
    return community.labelling_jobs.get_or_create(kind=kind, defaults=first)[0]


def set_share(community: Community, share: float, *, by: Actor = None) -> None:
    with writing(community.pk):
        job = second_opinions(community)
        LabellingJob.objects.filter(pk=job.pk).update(share=share)
        before, after = ({"share_of_second_opinions": one} for one in (job.share, share))
        log_change(community, by, Area.SETTINGS, "Changed settings", before, after)


def draw_second_opinions() -> None:
    for community in Community.objects.all():
        last = community.events.order_by("number").values_list("number", flat=True).last() or 0
        if (job := second_opinions(community)).cursor < last:
            _draw(job, last)


def _draw(job: LabellingJob, last: int) -> None:
    """Draw from the decisions on cases that labelled the comment's own text."""
    taught = job.community.events.filter(
        number__range=(max(job.cursor, last - _EVENTS_AT_ONCE) + 1, last),
        revision__origin__in=MAY_TRAIN,
        kind=Event.Kind.DECIDED,
        decision__case__isnull=False,
        decision__labels__isnull=False,
        decision__removed_for=None,
    )
    room = MOST_WAITING - standing_items().filter(job=job, state=Item.State.OPEN).count()
    is_wanted = job.share and room > 0 and job.community.members.deciding().count() > 1
    events = taught.select_related("decision").order_by("number") if is_wanted else []
    drawn = [one.decision for one in events if one.decision and random.random() < job.share][:room]
    with writing(job.community_id, bulk=True):
        if not LabellingJob.objects.filter(pk=job.pk, cursor=job.cursor).update(cursor=last):
            return
        for first in drawn:
            about = {"checks": first, "chance": job.share}
            item, is_new = job.items.get_or_create(revision_id=first.revision_id, defaults=about)
            if is_new and first.by_id:
                value = first.verdict == Verdict.REMOVE
                Answer.objects.create(item=item, by_id=first.by_id, value=value)
