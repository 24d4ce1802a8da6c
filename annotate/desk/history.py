"""Who decided what, when and why."""

from dataclasses import dataclass

from django.db.models import Count, Prefetch

from annotate.desk.filters import POLICY
from moderation.models import Community, Decision
from moderation.models.automation import acting_hits

PAGE = 30


@dataclass(frozen=True)
class Entry:
    decision: Decision
    # The other lines and near-duplicates that went with it.
    along: int

    @property
    def stands(self) -> bool:
        return self.decision.comment.decision_id == self.decision.pk


def history_page(community: Community, by: str, after: int) -> tuple[list[Entry], int | None]:
    """Return the entries, newest first, and the `after` of the next page if there is one."""
    decisions = community.decisions.filter(lead=None).order_by("-pk")
    if by:
        decisions = decisions.filter(by=None if by == POLICY else int(by))
    if after:
        decisions = decisions.filter(pk__lt=after)
    related = decisions.select_related("by", "rule", "revision", "removed_for", "comment__author")
    related = related.prefetch_related(Prefetch("revision__hits", acting_hits(), "acting_hits"))
    found = list(related[: PAGE + 1])
    followers = Decision.objects.filter(batch__in={d.batch for d in found}, lead__isnull=False)
    counts = followers.values_list("batch", "lead").annotate(Count("pk"))
    along = {(batch, lead): count for batch, lead, count in counts}
    entries = [Entry(one, along.get((one.batch, one.comment_id), 0)) for one in found[:PAGE]]
    return entries, found[PAGE - 1].pk if len(found) > PAGE else None
